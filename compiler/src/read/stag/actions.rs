//! A STAG game's actions, from XML or JSON.

use std::ops::Range;

use roxmltree::{Document, Node, ParsingOptions};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::Text;
use crate::sources::{File, Span};

const PARTS: [&str; 5] = ["triggers", "subjects", "consumed", "produced", "narration"];
/// The XML parser recurses, so elements are counted before it goes too deep for the stack.
const MOST_NODES: u32 = 1_000_000;
const LARGEST_EXPANSION: usize = 32 << 20;

/// Each of [`PARTS`], if it was given. The narration is a list of one.
#[derive(Default)]
pub struct Action {
    pub span: Span,
    pub parts: [Option<Vec<Text>>; 5],
}

struct Reader<'a> {
    file: &'a File,
    diagnostics: &'a mut Diagnostics,
}

pub fn is_json(file: &File) -> bool {
    file.text.trim_start().starts_with(['{', '['])
}

pub fn read(file: &File, diagnostics: &mut Diagnostics) -> Vec<Action> {
    let mut reader = Reader { file, diagnostics };
    let actions = if is_json(file) { reader.json() } else { reader.xml() }.unwrap_or_default();
    for action in &actions {
        for (name, part) in PARTS.iter().zip(&action.parts) {
            if *name == "triggers" && part.as_ref().is_none_or(Vec::is_empty) {
                diagnostics.error(action.span, "this action has no trigger");
            } else if part.is_none() {
                diagnostics.warning(action.span, format!("this action has no `{name}`"));
            }
        }
    }
    actions
}

/// The most text that a document's entities could give. The parser bounds only how many
/// references can lie within one, at 255.
fn expansion(from_first: &str) -> usize {
    let ends_them = |end: &usize| from_first[end + 1..].trim_start().starts_with('>');
    let end = from_first.rmatch_indices(']').map(|end| end.0).find(ends_them).unwrap_or(0);
    let within_one = if from_first[..end].contains('&') { 255 } else { 1 };
    end.saturating_mul(within_one).saturating_mul(from_first[end..].matches('&').count())
}

impl<'a> Reader<'a> {
    fn span(&self, range: Range<usize>) -> Span {
        (self.file.start + range.start..self.file.start + range.end).into()
    }

    /// The part that this name stands for, ready to be filled.
    fn part<'p>(&mut self, action: &'p mut Action, name: &Text) -> Option<&'p mut Vec<Text>> {
        let index = PARTS.iter().position(|part| name.eq_ignore_ascii_case(part));
        if index.is_none() && self.diagnostics.suggest(name, PARTS).is_some() {
            self.diagnostics.unknown(name.span, "part of an action", name, PARTS);
        } else if index.is_none() {
            self.diagnostics
                .warning(name.span, format!("`{name}` is no part of an action, and is ignored"))
                .help(format!("the parts are {}", PARTS.join(", ")));
        }
        Some(action.parts[index?].get_or_insert_default())
    }

    /// Reports a parser's fault, given as a line and the offset within it.
    fn fault(
        &mut self,
        line: usize,
        column: impl Fn(&str) -> usize,
        message: &str,
    ) -> &mut Diagnostic {
        let lines = self.file.text.split_inclusive('\n');
        let start: usize = lines.take(line.saturating_sub(1)).map(str::len).sum();
        let at = (start + column(&self.file.text[start..])).min(self.file.text.len());
        let span = self.span(at..at + 1);
        self.diagnostics.error(span, message)
    }

    fn xml(&mut self) -> Option<Vec<Action>> {
        // With no resolver, an entity that names another file is never loaded.
        let options = ParsingOptions {
            allow_dtd: true,
            nodes_limit: MOST_NODES,
            ..ParsingOptions::default()
        };
        let text = &self.file.text;
        if let Some(start) =
            text.find("<!ENTITY").filter(|&start| expansion(&text[start..]) > LARGEST_EXPANSION)
        {
            let message =
                format!("these entities could come to more than {} MiB", LARGEST_EXPANSION >> 20);
            self.diagnostics.error(self.span(start..start + "<!ENTITY".len()), message);
            return None;
        }
        // People leave a blank line before the declaration, which XML forbids.
        let skipped = text.len() - text.trim_start().len();
        let document = Document::parse_with_options(&text[skipped..], options)
            .map_err(|error| self.xml_fault(&error, skipped))
            .ok()?;
        let mut xml = Xml { reader: self, skipped };
        xml.expect(document.root_element(), "actions", "actions");
        let actions = xml.children(document.root_element());
        Some(actions.into_iter().map(|action| xml.action(action)).collect())
    }

    fn xml_fault(&mut self, error: &roxmltree::Error, skipped: usize) {
        use roxmltree::Error::*;
        let position = error.pos();
        let mut line = position.row as usize + self.file.text[..skipped].matches('\n').count();
        let mut message = error.to_string().replace(&format!(" at {position}"), "");
        match error {
            NodesLimitReached => {
                message = format!("the file has more than {MOST_NODES} elements and texts")
            }
            UnclosedRootNode | UnexpectedEndOfStream => line = self.file.text.lines().count(),
            _ => {}
        }
        let column =
            |line: &str| line.chars().take(position.col as usize - 1).map(char::len_utf8).sum();
        let diagnostic = self.fault(line, column, &message);
        if matches!(error, MalformedEntityReference(_) | UnknownEntityReference(..)) {
            diagnostic.help("write `&amp;` for an ampersand; nothing is loaded from other files");
        }
    }

    fn json(&mut self) -> Option<Vec<Action>> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with a list of `actions`")]
        struct Root<'a> {
            #[serde(borrow)]
            actions: Vec<&'a RawValue>,
        }
        let root: Root = self.value(&self.file.text)?;
        Some(root.actions.into_iter().filter_map(|action| self.json_action(action.get())).collect())
    }

    fn json_action(&mut self, written: &'a str) -> Option<Action> {
        let start = self.file.place_of(written).start;
        let mut action = Action { span: Span { start, end: start + 1 }, ..Action::default() };
        for (name, value) in self.value::<Pairs>(written)?.0 {
            let name = Text { value: name, span: self.file.place_of(value.get()) };
            let Some(part) = self.part(&mut action, &name) else { continue };
            let items = if name.eq_ignore_ascii_case("narration") {
                vec![value]
            } else {
                self.value(value.get())?
            };
            for item in items {
                part.push(Text {
                    value: self.value(item.get())?,
                    span: self.file.place_of(item.get()),
                });
            }
        }
        Some(action)
    }

    /// Reads a piece of the file, which keeps its place because nothing is copied.
    fn value<T: Deserialize<'a>>(&mut self, written: &'a str) -> Option<T> {
        let error = match serde_json::from_str(written) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        if written.len() == self.file.text.len() {
            self.fault(error.line(), |_| error.column().saturating_sub(1), message);
        } else {
            self.diagnostics.error(self.file.place_of(written), message);
        }
        None
    }
}

/// An object's keys and values. A map would keep only the last of a key that is given twice.
struct Pairs<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Pairs<'a> {
    fn deserialize<D: serde::Deserializer<'a>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(Self(vec![]))
    }
}

impl<'a> serde::de::Visitor<'a> for Pairs<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<M: serde::de::MapAccess<'a>>(self, mut map: M) -> Result<Self, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
    }
}

struct Xml<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// How much of the file comes before the document.
    skipped: usize,
}

impl Xml<'_, '_> {
    fn place(&self, range: Range<usize>) -> Span {
        self.reader.span(self.skipped + range.start..self.skipped + range.end)
    }

    fn name(&self, element: Node) -> Text {
        let (name, tag) = (element.tag_name().name(), element.range().start);
        // A prefix may come first.
        let start = tag + self.reader.file.text[self.skipped + tag..].find(name).unwrap_or(0);
        Text { value: name.to_owned(), span: self.place(start..start + name.len()) }
    }

    fn children<'d>(&mut self, parent: Node<'d, 'd>) -> Vec<Node<'d, 'd>> {
        for stray in parent.children().filter(Node::is_text) {
            let (text, start) = (stray.text().unwrap_or(""), stray.range().start);
            if !text.trim().is_empty() {
                // An entity's text is longer than its place in the file.
                let end = stray.range().end;
                let start = end.min(start + text.len() - text.trim_start().len());
                let span = self.place(start..end.min(start + text.trim().len()));
                self.reader
                    .diagnostics
                    .warning(span, "this text stands between elements, and is ignored");
            }
        }
        parent.children().filter(Node::is_element).collect()
    }

    fn expect(&mut self, element: Node, proper: &str, variant: &str) {
        let (name, diagnostics) = (self.name(element), &mut *self.reader.diagnostics);
        if name.value == proper {
        } else if name.eq_ignore_ascii_case(variant) || name.eq_ignore_ascii_case(proper) {
            diagnostics.warning(name.span, format!("`{name}` is read as `{proper}`"));
        } else {
            diagnostics.error(name.span, format!("expected `{proper}` here, not `{name}`"));
        }
    }

    fn text(&self, element: Node) -> Text {
        let value =
            String::from_iter(element.descendants().filter_map(|piece| match piece.is_text() {
                true => piece.text(),
                false => piece.has_tag_name("br").then_some(" "),
            }));
        let inside = element.first_child().unwrap_or(element).range();
        Text { value: value.trim().to_owned(), span: self.place(inside) }
    }

    fn action(&mut self, element: Node) -> Action {
        self.expect(element, "action", "gameAction");
        let mut action = Action { span: self.name(element).span, ..Action::default() };
        for part in self.children(element) {
            let name = self.name(part);
            let Some(list) = self.reader.part(&mut action, &name) else { continue };
            if name.eq_ignore_ascii_case("narration") {
                list.push(self.text(part));
                continue;
            }
            for item in self.children(part) {
                match name.eq_ignore_ascii_case("triggers") {
                    true => self.expect(item, "keyphrase", "keyword"),
                    false => self.expect(item, "entity", "entityCategory"),
                }
                list.extend(Some(self.text(item)).filter(|text| !text.is_empty()));
            }
        }
        action
    }
}
