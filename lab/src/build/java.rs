//! The name that javac wants a source file to have.

/// The name of the public type that the source declares at its top level.
pub(super) fn public_type(source: &str) -> Option<String> {
    let code = outermost_code(source);
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let mut words = code.split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty());
    words.find(|&word| word == "public")?;
    words.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    words.next().map(String::from)
}

/// The source without its comments, its literals and all that is within braces.
fn outermost_code(mut rest: &str) -> String {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let (mut code, mut depth) = (String::new(), 0usize);
    while let Some(letter) = rest.chars().next() {
        if let Some((start, end)) = SKIPPED.iter().find(|marks| rest.starts_with(marks.0)) {
            rest = after(&rest[start.len()..], end, !start.starts_with('/'));
            code.push(' ');
            continue;
        }
        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        code.push(if depth == 0 { letter } else { ' ' });
        rest = &rest[letter.len_utf8()..];
    }
    code
}

fn after<'t>(text: &'t str, end: &str, has_escapes: bool) -> &'t str {
    let mut letters = text.chars();
    loop {
        if let Some(rest) = letters.as_str().strip_prefix(end) {
            return rest;
        }
        match letters.next() {
            Some('\\') if has_escapes => _ = letters.next(),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::public_type;

    #[test]
    fn only_a_public_type_at_the_top_level_counts() {
        let hidden = r#"// public class A
            /* public class B */ class C { char c = '}'; String s = "\"}"; public class D {} }"#;
        assert_eq!(public_type(hidden), None);
        assert_eq!(public_type(&format!("{hidden} public final class E<T>{{}}")).unwrap(), "E");
    }
}
