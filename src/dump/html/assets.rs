//! The page's markup, style sheets and scripts, which are the files beside this one.

use std::io::{self, Write};

const PAGE: &str = include_str!("page.html");

const STYLES: &[&str] = &[
    include_str!("styles/page.css"),
    include_str!("styles/report.css"),
    include_str!("styles/function.css"),
    include_str!("styles/graph.css"),
];

/// Each comes after those that it imports.
const SCRIPTS: &[&str] = &[
    include_str!("scripts/dom.js"),
    include_str!("scripts/numbers.js"),
    include_str!("scripts/packs.js"),
    include_str!("scripts/address.js"),
    include_str!("scripts/names.js"),
    include_str!("scripts/report.js"),
    include_str!("scripts/cards.js"),
    include_str!("scripts/functions.js"),
    include_str!("scripts/overview.js"),
    include_str!("scripts/comparison.js"),
    include_str!("scripts/places.js"),
    include_str!("scripts/chronicle.js"),
    include_str!("scripts/state.js"),
    include_str!("scripts/heat.js"),
    include_str!("scripts/remarks.js"),
    include_str!("scripts/dossier.js"),
    include_str!("scripts/layers.js"),
    include_str!("scripts/layout.js"),
    include_str!("scripts/camera.js"),
    include_str!("scripts/map.js"),
    include_str!("scripts/rows.js"),
    include_str!("scripts/scene.js"),
    include_str!("scripts/graph.js"),
    include_str!("scripts/stage.js"),
    include_str!("scripts/panel.js"),
    include_str!("scripts/about-function.js"),
    include_str!("scripts/lineage.js"),
    include_str!("scripts/about-node.js"),
    include_str!("scripts/about-pass.js"),
    include_str!("scripts/excerpts.js"),
    include_str!("scripts/search.js"),
    include_str!("scripts/syntax.js"),
    include_str!("scripts/listing.js"),
    include_str!("scripts/passes.js"),
    include_str!("scripts/explorer.js"),
    include_str!("scripts/notice.js"),
    include_str!("scripts/panes.js"),
    include_str!("scripts/workbench.js"),
    include_str!("scripts/page.js"),
];

/// Writes the page, with the elements that `write_data` writes before its scripts.
pub(super) fn write_page(
    out: &mut dyn Write,
    write_data: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let (head, rest) = PAGE.split_once("<!-- style -->").expect("the page has a place for its style");
    let (body, tail) = rest.split_once("<!-- content -->").expect("the page has a place for its content");
    writeln!(out, "{head}<style>\n{}</style>{body}", STYLES.concat())?;
    write_data(out)?;
    writeln!(out, "<script type=\"module\">")?;
    // Each file is a module of its own, for its linter and type checker. Here they are one, so an import must fit on a
    // line, and no two files may have the same name at their top level.
    for line in SCRIPTS.iter().flat_map(|script| script.lines()) {
        if !line.starts_with("import ") {
            writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
        }
    }
    write!(out, "</script>{tail}")
}
