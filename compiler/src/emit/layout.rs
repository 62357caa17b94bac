//! Breaks generated Rust into lines. A formatter would have to parse it all again.

use super::bake::Bake;

/// Indentation aside.
const WIDTH: usize = 88;

pub fn indent(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines.flat_map(|line| [if line == "\n" { "" } else { "    " }, line]).collect()
}

/// Items between brackets: on one line if they fit, and otherwise as many to a line as do.
pub fn list(open: &str, items: impl IntoIterator<Item = String>, close: &str) -> String {
    let lines = fill(items, ", ");
    match &lines[..] {
        [] => format!("{open}{close}"),
        [line] if line.len() <= WIDTH => format!("{open}{line}{close}"),
        _ => format!("{}\n{},\n{}", open.trim(), indent(&lines.join(",\n")), close.trim()),
    }
}

/// A slice, with a comment that names each item.
pub fn named_list<'a>(items: &[impl Bake], names: impl Iterator<Item = &'a str>) -> String {
    let entries = items.iter().zip(names).enumerate();
    let entries = entries.map(|(id, (item, name))| format!("// {id}: {name:?}\n{},", item.bake()));
    format!("&[\n{}\n]", indent(&Vec::from_iter(entries).join("\n")))
}

pub fn byte_string(bytes: &[u8]) -> String {
    let mut lines = fill(bytes.iter().map(|byte| byte.escape_ascii().to_string()), "");
    // Rust skips the spaces that start a continued line.
    for line in lines.iter_mut().filter(|line| line.starts_with(' ')) {
        line.replace_range(..1, r"\x20");
    }
    format!("b\"{}\"", lines.join("\\\n    "))
}

fn fill(items: impl IntoIterator<Item = String>, joint: &str) -> Vec<String> {
    let mut lines: Vec<String> = vec![];
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + joint.len() + item.len() <= WIDTH => {
                line.extend([joint, &item])
            }
            _ => lines.push(item),
        }
    }
    lines
}
