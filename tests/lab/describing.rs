//! What the language of descriptions means in its corners.

use crate::folder::Folder;
use crate::support::assert_cases_say;

#[test]
fn the_cases_of_descriptions_hold() {
    assert_cases_say(include_str!("describing.toml"));
}

#[test]
fn gen_does_not_warn_of_sizes_that_the_description_or_the_user_has_kept_down() {
    let shared =
        "t = int(1, 50)\nrepeat t:\n  n = int(1, 900)\n  ints(n, 1, 9)\nrequire sum(n) <= 900\n";
    let product = "h = int(1, 900), w = int(1, 900)\nrequire h * w <= 900\ngrid(h, w, \".#\")\n";
    let folder = Folder::with(&[("shared.txt", shared), ("product.txt", product)]);
    for options in ["shared.txt", "product.txt", "shared.txt --rows 5", "product.txt --set h=2"] {
        let ran = folder.run(&format!("gen --format {options}"));
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""), "{options}");
    }
}
