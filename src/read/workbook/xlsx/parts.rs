//! Finds the parts of the archive by their relationships. calamine takes the usual names for granted.

use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::Error;
use crate::read::workbook::archive::Archive;
use crate::read::workbook::refusal::damaged;
use crate::read::workbook::xml::{Xml, attribute};

/// The parts that calamine looks for beside the workbook's own, each under the name of its kind.
const NAMED_BY_KIND: [&str; 2] = ["sharedStrings", "styles"];

struct Link {
    id: String,
    kind: String,
    /// The name of the part that it leads to.
    part: String,
    /// Whether that is just the target, after the folder that the link is in.
    is_plain: bool,
}

impl Link {
    fn short_kind(&self) -> &str {
        self.kind.rsplit('/').next().unwrap_or_default()
    }
}

pub(super) struct Parts {
    book: Link,
    /// Those of the workbook's own part.
    links: Vec<Link>,
    /// Each sheet's name, and the id of its link.
    sheets: Vec<(String, String)>,
}

impl Parts {
    pub(super) fn of(archive: &mut Archive) -> Result<Self, Error> {
        let book =
            links_of(archive, "")?.into_iter().find(|link| link.short_kind() == "officeDocument");
        let book = book.ok_or_else(|| damaged("_rels/.rels does not lead to the sheets"))?;
        let mut sheets = Vec::new();
        Xml::enter(archive.part(&book.part)?)?.visit(|tag| {
            if tag.local_name().as_ref() == "sheet" {
                sheets.extend(attribute(tag, "name")?.zip(attribute(tag, "id")?));
            }
            Ok(())
        })?;
        Ok(Self { links: links_of(archive, &book.part)?, book, sheets })
    }

    /// The name of a sheet's part.
    pub(super) fn of_sheet(&self, name: &str) -> Result<&str, Error> {
        let sheet = self.sheets.iter().find(|sheet| sheet.0 == name);
        let link = sheet.and_then(|(_, id)| self.links.iter().find(|link| link.id == *id));
        let part = link.map(|link| link.part.as_str());
        part.ok_or_else(|| damaged(format_args!("{} does not lead to the sheet", self.book.part)))
    }

    /// Whether calamine finds them all.
    pub(super) fn are_usual(&self) -> bool {
        let folder = split_folder(&self.book.part).0;
        let is_usual = |link: &Link| match link.short_kind() {
            "worksheet" => link.is_plain,
            kind if NAMED_BY_KIND.contains(&kind) => {
                link.part.eq_ignore_ascii_case(&format!("{folder}{kind}.xml"))
            }
            _ => true,
        };
        self.book.is_plain && self.links.iter().all(is_usual)
    }

    /// A copy of the archive with only the parts that are read, under the usual names.
    pub(super) fn renamed(&self, archive: &mut Archive) -> Result<Vec<u8>, Error> {
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        archive.copy_part(&self.book.part, &mut copy, "xl/workbook.xml")?;
        let mut links = String::new();
        for (number, link) in self.links.iter().enumerate() {
            let kind = link.short_kind();
            let is_named_by_kind = NAMED_BY_KIND.contains(&kind);
            let name = match is_named_by_kind {
                true => format!("{kind}.xml"),
                false => format!("part{number}.xml"),
            };
            if is_named_by_kind || kind == "worksheet" && archive.has(&link.part) {
                archive.copy_part(&link.part, &mut copy, &format!("xl/{name}"))?;
            }
            links += &link_as_xml(link, &name);
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let to_book = link_as_xml(&self.book, "xl/workbook.xml");
        for (name, links) in [("_rels/.rels", to_book), ("xl/_rels/workbook.xml.rels", links)] {
            copy.start_file(name, stored).map_err(damaged)?;
            write!(copy, "<Relationships>{links}</Relationships>").map_err(damaged)?;
        }
        Ok(copy.finish().map_err(damaged)?.into_inner())
    }
}

fn link_as_xml(link: &Link, target: &str) -> String {
    let (id, kind) = (escape(&link.id), escape(&link.kind));
    format!(r#"<Relationship Id="{id}" Type="{kind}" Target="{target}"/>"#)
}

/// The folder, with its last slash, and the rest.
fn split_folder(part: &str) -> (&str, &str) {
    part.split_at(part.rfind('/').map_or(0, |slash| slash + 1))
}

/// The links of a part, or with no name those of the whole archive.
fn links_of(archive: &mut Archive, part: &str) -> Result<Vec<Link>, Error> {
    let (folder, name) = split_folder(part);
    let mut links = Vec::new();
    Xml::enter(archive.part(&format!("{folder}_rels/{name}.rels"))?)?.visit(|tag| {
        if let (Some(kind), Some(target)) = (attribute(tag, "Type")?, attribute(tag, "Target")?) {
            let plain = target.strip_prefix('/').map_or(format!("{folder}{target}"), Into::into);
            let (id, part) = (attribute(tag, "Id")?.unwrap_or_default(), resolved(folder, &target));
            links.push(Link { id, kind, is_plain: part == plain, part });
        }
        Ok(())
    })?;
    // A target is a URI, and writers differ in whether the part's name keeps its escapes.
    for link in links.iter_mut().filter(|link| link.part.contains('%')) {
        if !archive.has(&link.part) {
            (link.part, link.is_plain) = (without_escapes(&link.part), false);
        }
    }
    Ok(links)
}

/// The name of the part that `target` leads to from `folder`.
fn resolved(folder: &str, target: &str) -> String {
    let start = if target.starts_with(['/', '\\']) { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            name => path.push(name),
        }
    }
    path.join("/")
}

/// `%20` becomes a blank.
fn without_escapes(name: &str) -> String {
    let mut pieces = name.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}
