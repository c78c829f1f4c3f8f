//! Which module imports from which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

pub(crate) type Module = Vec<String>;

pub(crate) struct Imports(BTreeSet<(Module, Module)>);

impl Imports {
    /// Those of the crate whose `root` file is in `folder`, without its tests.
    pub(crate) fn of(folder: &str, root: &str) -> Self {
        let (folder, mut files) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), BTreeMap::new());
        read_module(&folder.join(root), &folder, Module::new(), &mut files);
        Self::new(files)
    }

    pub(crate) fn new(files: BTreeMap<Module, String>) -> Self {
        let (mut used, mut exported) = (Vec::new(), BTreeMap::new());
        for (module, text) in &files {
            for (path, name, is_export) in paths(text) {
                let path = absolute(module, &path);
                if is_export {
                    exported.insert([module.clone(), vec![name]].concat(), path);
                } else {
                    used.push((module, path));
                }
            }
        }
        let home = |mut path: Module| loop {
            let known = (0..=path.len()).rfind(|&end| files.contains_key(&path[..end])).unwrap();
            match path.get(..=known).and_then(|item| exported.get(item)) {
                Some(original) if *original != path => path = original.clone(),
                _ => return path[..known].to_vec(),
            }
        };
        Self(used.into_iter().map(|(module, path)| (module.clone(), home(path))).collect())
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (&Module, &Module)> {
        self.0.iter().map(|(from, to)| (from, to))
    }

    pub(crate) fn top_level(&self) -> BTreeSet<String> {
        self.edges().filter_map(|(from, _)| from.first().cloned()).collect()
    }
}

fn read_module(file: &Path, folder: &Path, module: Module, files: &mut BTreeMap<Module, String>) {
    let text = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    let code =
        text.split("#[cfg(test)]\nmod tests {").next().unwrap().replace("#[cfg(test)]\nmod", "");
    let lines: Vec<&str> = code.lines().filter(|line| !line.trim().starts_with("//")).collect();
    for (at, line) in lines.iter().enumerate() {
        let Some((_, name)) = line.strip_suffix(';').and_then(|it| it.rsplit_once("mod ")) else {
            continue;
        };
        let given = at.checked_sub(1).and_then(|before| lines[before].strip_prefix("#[path = \""));
        let usual = [format!("{name}.rs"), format!("{name}/mod.rs")];
        let names = given.into_iter().map(|it| it.trim_end_matches("\"]").into()).chain(usual);
        let file = names.map(|name: String| folder.join(name)).find(|it| it.exists()).unwrap();
        read_module(&file, file.parent().unwrap(), [&module[..], &[name.into()]].concat(), files);
    }
    // A module may have a file for each platform.
    files.entry(module).or_default().push_str(&lines.join("\n"));
}

/// Each path that the text imports, with the name that it gets and whether it is passed on.
fn paths(text: &str) -> Vec<(String, String, bool)> {
    let mut found = Vec::new();
    for statement in text.split(';') {
        let start = statement.match_indices("use ").map(|it| it.0).find(|&at| {
            let opening = statement[..at].rsplit('\n').next().unwrap().trim();
            opening.is_empty() || opening.starts_with("pub")
        });
        let (code, tree) =
            start.map_or((statement, ""), |at| (&statement[..at], &statement[at + 4..]));
        let is_export = code.rsplit('\n').next().unwrap().contains("pub");
        for leaf in leaves(tree) {
            let (path, name) =
                leaf.split_once(" as ").unwrap_or((&leaf, leaf.rsplit(':').next().unwrap()));
            found.push((path.into(), name.into(), is_export));
        }
        // Who may see an item is no import.
        let code = code.replace("pub(in crate::", "pub(in ");
        let words = code.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
        let inline = words.filter(|it| it.starts_with("crate::") || it.starts_with("super::"));
        found.extend(inline.map(|path| (path.into(), String::new(), false)));
    }
    found
}

/// `a::{b, c::{d}}` is `a::b` and `a::c::d`.
fn leaves(tree: &str) -> Vec<String> {
    let (mut starts, mut found) = (Vec::new(), Vec::new());
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let word = piece.trim_end_matches(['{', ',', '}']).trim();
        if piece.ends_with('{') {
            starts.push(word);
        } else if !word.is_empty() {
            found.push(starts.concat() + word);
        }
        if piece.ends_with('}') {
            starts.pop();
        }
    }
    found
}

/// A path into another crate ends up in the module itself.
fn absolute(module: &Module, path: &str) -> Module {
    let mut whole = module.clone();
    for part in path.split("::") {
        match part {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            name => whole.push(name.into()),
        }
    }
    whole
}
