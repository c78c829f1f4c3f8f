//! Imports run one way. This reads the `use` lines of src/, and the paths that start with `crate::`.

mod imports;

use std::collections::BTreeSet;

use imports::{Imports, Module};

/// A layer imports only from those before it.
const LAYERS: [&str; 8] =
    ["base", "problems", "value", "table", "read", "formula", "engine", "write"];

fn library() -> Imports {
    Imports::of("src", "lib.rs")
}

fn command() -> Imports {
    Imports::of("src/bin/tiebreak", "main.rs")
}

fn lab() -> Imports {
    Imports::of("lab/src", "lib.rs")
}

/// The top-level modules that `layer` imports from.
fn used_by(imports: &Imports, layer: &str) -> BTreeSet<String> {
    let edges = imports.edges().filter(|(from, _)| from.first().is_some_and(|it| it == layer));
    edges.filter_map(|(_, to)| to.first().cloned()).filter(|it| it != layer).collect()
}

/// A chain of modules that import each other in a ring. A folder counts as one module to those
/// outside it.
fn ring(imports: &Imports) -> Option<Vec<Module>> {
    let as_neighbours = |(from, to): (&Module, &Module)| {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        [from, to].map(|it| it[..it.len().min(shared + 1)].to_vec())
    };
    let mut edges: BTreeSet<_> =
        imports.edges().map(as_neighbours).filter(|[a, b]| a != b).collect();
    // What imports nothing is in no ring, and neither is what imports only that.
    loop {
        let (count, importers): (_, BTreeSet<_>) =
            (edges.len(), edges.iter().map(|[a, _]| a.clone()).collect());
        edges.retain(|[_, to]| importers.contains(to));
        if edges.len() == count {
            break;
        }
    }
    let mut chain = vec![edges.first()?[0].clone()];
    loop {
        let next = edges.iter().find(|[from, _]| Some(from) == chain.last())?[1].clone();
        if let Some(start) = chain.iter().position(|it| *it == next) {
            return Some(chain.split_off(start));
        }
        chain.push(next);
    }
}

#[test]
fn a_layer_imports_only_from_earlier_ones() {
    let imports = library();
    let known: BTreeSet<_> = LAYERS.iter().chain(&["rank"]).map(|it| it.to_string()).collect();
    assert_eq!(imports.top_level(), known);
    for (at, layer) in LAYERS.iter().enumerate() {
        let used = used_by(&imports, layer);
        assert!(used.iter().all(|it| LAYERS[..at].contains(&it.as_str())), "{layer}: {used:?}");
    }
}

#[test]
fn the_writers_know_tables_and_nothing_of_the_engine() {
    assert_eq!(Vec::from_iter(used_by(&library(), "write")), ["base", "table", "value"]);
}

#[test]
fn formulas_and_the_engine_know_no_reader() {
    let imports = library();
    assert_eq!(Vec::from_iter(used_by(&imports, "formula")), ["base", "table", "value"]);
    assert_eq!(Vec::from_iter(used_by(&imports, "engine")), ["base", "formula", "table", "value"]);
}

#[test]
fn only_the_crates_root_knows_the_labs_command_line() {
    let imports = lab();
    let users =
        imports.top_level().into_iter().filter(|it| used_by(&imports, it).contains("commands"));
    assert_eq!(Vec::from_iter(users), [""; 0]);
    assert!(used_by(&imports, "commands").contains("stress"));
}

#[test]
fn no_two_modules_import_each_other() {
    assert_eq!([library(), command(), lab()].map(|it| ring(&it)), [None, None, None]);
}

#[test]
fn a_ring_is_found_through_a_re_export() {
    let files = [("", "pub use a::A;"), ("a", "use crate::{b::{B, C}};"), ("b", "use crate::A;")];
    let files = files.map(|(module, text)| {
        (module.split_terminator(':').map(String::from).collect(), text.into())
    });
    assert_eq!(ring(&Imports::new(files.into())).unwrap().concat(), ["a", "b"]);
}
