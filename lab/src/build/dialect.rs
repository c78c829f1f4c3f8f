//! The flags that depend on what a compiler has: its newest standard, and its static libraries.

use super::languages::Language;

/// The command with `{standard}` and `{linking}` filled in, in every way, from the best to the worst.
/// A sanitizer has to intercept calls to the libraries, so it needs the shared ones.
pub(super) fn variants(
    command: &[String],
    language: &Language,
    sanitize: bool,
) -> Vec<Vec<String>> {
    let linkings = [if sanitize { &[] } else { &language.linking.0[..] }, &[]];
    let mut variants = Vec::new();
    for at in 0..language.standards.0.len().max(1) {
        for linking in linkings {
            let fill = |word: &String| match language.standards.0.get(at) {
                _ if word == "{linking}" => linking.to_vec(),
                Some(standard) => vec![word.replace("{standard}", standard)],
                None => vec![word.clone()],
            };
            let variant = Vec::from_iter(command.iter().flat_map(fill));
            if !variants.contains(&variant) {
                variants.push(variant);
            }
        }
    }
    variants
}
