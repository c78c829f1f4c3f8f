//! The search box, and the one script that the page allows itself.

/// The script shows it, so a reader without scripts sees no box that does nothing.
pub(super) fn search_box(is_cut: bool) -> String {
    let cut = r#" data-cut="The list is cut: it has only the first places, and not everyone who took part.""#;
    format!(
        r#"<div class="search" role="search"{} hidden><input type="search" aria-label="Search the standings" placeholder="Search for a name" autocomplete="off" spellcheck="false"><p role="status"></p></div>"#,
        if is_cut { cut } else { "" }
    )
}

/// Where the script puts the rows that it finds.
pub(super) const RESULTS: &str =
    r#"<div id="found"></div><button id="more" type="button" hidden>Show more</button>"#;

/// It holds nothing of the standings, so users' text never becomes code.
pub(super) const SCRIPT: &str = concat!(include_str!("search.js"), include_str!("unfolding.js"));

/// A browser runs the script only if this is its hash, which scripts/check_published.py checks:
/// `cat search.js unfolding.js | openssl dgst -sha256 -binary | base64`
pub(super) const SCRIPT_HASH: &str = "sha256-7UeCzP7O6jxyDic2KDKMPC5IcGUYsfnq85iNdtKbbCA=";
