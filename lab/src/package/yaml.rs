//! Reading a package's YAML, with faults that name the file and the key.

use std::path::Path;

use tiebreak_console::Failure;
use tiebreak_console::escape::file_name;
use yaml_rust2::{Yaml, YamlLoader};

use super::constants::Constants;
use crate::files;

/// A value, which may be absent, and where it is.
#[derive(Clone)]
pub(super) struct Node {
    file: String,
    key: String,
    value: Yaml,
}

impl Node {
    /// A file that is not there has no keys.
    pub(super) fn read(path: &Path, constants: &Constants) -> Result<Self, Failure> {
        let mut node = Self { file: file_name(path), key: String::new(), value: Yaml::Null };
        if path.symlink_metadata().is_ok() {
            let bytes = files::read(path)?;
            let text = constants.fill(encoding_rs::UTF_8.decode(&bytes).0.into_owned().into());
            let documents = YamlLoader::load_from_str(&String::from_utf8_lossy(&text));
            node.value = documents
                .map_err(|error| node.fault(error))?
                .into_iter()
                .next()
                .unwrap_or(Yaml::Null);
        }
        node.entries().map(|_| node)
    }

    pub(super) fn fault(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::trouble(format_args!("{}: {cause}", self.place()))
    }

    pub(super) fn place(&self) -> String {
        if self.key.is_empty() {
            self.file.clone()
        } else {
            format!("{}: {}", self.file, file_name(&self.key))
        }
    }

    pub(super) fn is_present(&self) -> bool {
        !matches!(self.value, Yaml::Null | Yaml::BadValue)
    }

    pub(super) fn is_map(&self) -> bool {
        self.value.as_hash().is_some()
    }

    fn child(&self, key: &str, value: &Yaml) -> Self {
        let key = if self.key.is_empty() { key.into() } else { format!("{}.{key}", self.key) };
        Self { file: self.file.clone(), key, value: value.clone() }
    }

    pub(super) fn get(&self, key: &str) -> Self {
        self.child(key, &self.value[key])
    }

    /// This value if it is present, and else the other.
    pub(super) fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    pub(super) fn entries(&self) -> Result<Vec<(String, Self)>, Failure> {
        let Some(map) = self.value.as_hash() else {
            return if self.is_present() {
                Err(self.fault("expected lines such as `key: value`"))
            } else {
                Ok(Vec::new())
            };
        };
        let entry = |(key, value)| {
            let key = scalar(key).ok_or_else(|| self.fault("a key must be text"))?;
            Ok((key.clone(), self.child(&key, value)))
        };
        map.iter().map(entry).collect()
    }

    /// A warning for each key that is not among those `known`, which have spaces between them.
    pub(super) fn unknown_keys(&self, known: &str) -> Result<Vec<String>, Failure> {
        let unknown =
            self.entries()?.into_iter().filter(|(key, _)| !known.split(' ').any(|it| it == key));
        Ok(unknown
            .map(|(_, node)| format!("{} is not a known key, and is ignored", node.place()))
            .collect())
    }

    pub(super) fn text(&self) -> Result<Option<String>, Failure> {
        let text = || scalar(&self.value).ok_or_else(|| self.fault("expected one word or number"));
        self.is_present().then(text).transpose()
    }

    /// The items of a list, or the words of a text.
    pub(super) fn words(&self) -> Result<Option<Vec<String>>, Failure> {
        match self.value.as_vec() {
            Some(items) => items
                .iter()
                .map(scalar)
                .collect::<Option<_>>()
                .ok_or_else(|| self.fault("expected a list of words"))
                .map(Some),
            None => Ok(self.text()?.map(|text| text.split_whitespace().map(Into::into).collect())),
        }
    }

    /// `inf` is one too.
    pub(super) fn numbers(&self) -> Result<Vec<f64>, Failure> {
        let parse = |word: String| {
            word.parse()
                .ok()
                .filter(|it: &f64| !it.is_nan())
                .ok_or_else(|| self.fault("expected a number"))
        };
        self.words()?.into_iter().flatten().map(parse).collect()
    }

    pub(super) fn number(&self) -> Result<Option<f64>, Failure> {
        match self.numbers()?[..] {
            [] => Ok(None),
            [number] if number.is_finite() => Ok(Some(number)),
            _ => Err(self.fault("expected one number")),
        }
    }

    /// For a limit.
    pub(super) fn positive(&self) -> Result<Option<f64>, Failure> {
        match self.number()? {
            Some(number) if !(1e-3..=1e6).contains(&number) => {
                Err(self.fault("expected a number from 0.001 to 1,000,000"))
            }
            number => Ok(number),
        }
    }
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
