//! Values for the `{{name}}` and `{{name.variant}}` in a package's files.

use std::collections::HashMap;

use memchr::memmem;

#[derive(Default)]
pub(super) struct Constants(HashMap<Vec<u8>, String>);

impl Constants {
    pub(super) fn is_a_name(name: &str) -> bool {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    }

    pub(super) fn define(&mut self, name: &str, variant: &str, value: String) {
        if variant == "value" {
            self.0.insert(name.into(), value.clone());
        }
        self.0.insert(format!("{name}.{variant}").into(), value);
    }

    /// A value is not searched again, and an unknown name stays as it is.
    pub(super) fn fill(&self, bytes: Vec<u8>) -> Vec<u8> {
        let Some(longest) = self.0.keys().map(Vec::len).max() else { return bytes };
        let (mut filled, mut rest) = (Vec::with_capacity(bytes.len()), &bytes[..]);
        while let Some(start) = memmem::find(rest, b"{{") {
            let inside = &rest[start + 2..];
            let known = memmem::find(&inside[..inside.len().min(longest + 2)], b"}}")
                .and_then(|end| Some((self.0.get(&inside[..end])?, &inside[end + 2..])));
            let (text, after) =
                known.map_or(("{", &rest[start + 1..]), |(value, after)| (value.as_str(), after));
            filled.extend_from_slice(&rest[..start]);
            filled.extend_from_slice(text.as_bytes());
            rest = after;
        }
        filled.extend_from_slice(rest);
        filled
    }
}
