//! Reads one TOML file, table by table, so that every faulty key is reported.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::diagnostics::Diagnostics;
use crate::model::{At, Model, Text};
use crate::sources::{File, Span};

const TABLES: [&str; 16] = [
    "game", "player", "vars", "room", "region", "thing", "kind", "verb", "rule", "timer", "define",
    "native", "messages", "words", "scene", "choice",
];

/// After this many faults in one table the rest are left, since each costs another reading.
const MOST_FAULTS: usize = 50;
/// Or sooner, once this many of its values have been read.
const MOST_READ: usize = 2_000_000;

type Value<'a> = Spanned<DeValue<'a>>;

struct Tables<'a> {
    /// Where the file starts among the sources.
    base: usize,
    diagnostics: &'a mut Diagnostics,
    /// Some table was left out, so that checking would find faults that are none.
    has_given_up: bool,
}

/// Adds a file's tables to the model. Gives false if it is not TOML.
pub fn read(file: &File, model: &mut Model, diagnostics: &mut Diagnostics) -> bool {
    let (document, errors) = DeTable::parse_recoverable(&file.text);
    let mut tables = Tables { base: file.start, diagnostics, has_given_up: false };
    tables.syntax_errors(&file.text, &errors);
    for (key, value) in document.get_ref().iter().filter(|_| errors.is_empty()) {
        let key = At { value: key.get_ref().to_string(), span: tables.span(key.span()) };
        match key.as_str() {
            "game" => tables.only_one(&key, value, &mut model.game),
            "player" => tables.only_one(&key, value, &mut model.player),
            "vars" => tables.entries(&key, value, &mut model.vars),
            "room" => tables.entries(&key, value, &mut model.rooms),
            "region" => tables.entries(&key, value, &mut model.regions),
            "thing" => tables.entries(&key, value, &mut model.things),
            "kind" => tables.entries(&key, value, &mut model.kinds),
            "verb" => tables.entries(&key, value, &mut model.verbs),
            "timer" => tables.entries(&key, value, &mut model.timers),
            "define" => tables.entries(&key, value, &mut model.defines),
            "native" => tables.entries(&key, value, &mut model.natives),
            "messages" => tables.entries(&key, value, &mut model.messages),
            "words" => tables.entries(&key, value, &mut model.words),
            "scene" => tables.entries(&key, value, &mut model.scenes),
            "rule" => tables.list(&key, value, &mut model.rules),
            "choice" => tables.list(&key, value, &mut model.choices),
            _ if value.get_ref().is_str() => {
                _ = tables
                    .diagnostics
                    .error(key.span, format!("`{key}` stands before any table"))
                    .help("put it under a line such as `[game]`")
            }
            _ => _ = tables.diagnostics.unknown(key.span, "table", &key, TABLES),
        }
    }
    errors.is_empty() && !tables.has_given_up
}

fn size(value: &Value) -> usize {
    match value.get_ref() {
        DeValue::Table(table) => table.values().map(size).sum(),
        DeValue::Array(list) => list.iter().map(size).sum(),
        _ => 1,
    }
}

impl Tables<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        (self.base + range.start..self.base + range.end).into()
    }

    /// Reports the first error of each line; the others only follow from it.
    fn syntax_errors(&mut self, text: &str, errors: &[toml::de::Error]) {
        let mut errors: Vec<_> = errors
            .iter()
            .map(|error| (error.span().unwrap_or_default(), error.message()))
            .collect();
        errors.sort_by_key(|error| error.0.start);
        let mut line_end = None;
        for (range, message) in errors {
            let at = text.floor_char_boundary(range.start);
            if line_end.is_some_and(|end| at <= end) {
                continue;
            }
            let line = &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..];
            let line = line.lines().next().unwrap_or("");
            line_end = Some(text[at..].find('\n').map_or(text.len(), |newline| at + newline));
            let span = self.span(range);
            let extends = message.contains("inline table with a dotted key");
            let braces = extends.then_some(
                "put this inside the braces above, or write each of those on a line like this one",
            );
            let is_deep = message.contains("recursion");
            let message = if is_deep { "lists and tables can nest 80 deep" } else { message };
            let error = self.diagnostics.error(span, message);
            if let Some(help) = braces.or_else(|| quoting_help(line)) {
                error.help(help);
            }
        }
    }

    fn only_one<T: DeserializeOwned>(
        &mut self,
        key: &Text,
        value: &Value,
        place: &mut Option<At<T>>,
    ) {
        match place {
            Some(first) => {
                _ = self
                    .diagnostics
                    .error(key.span, format!("a world has only one `[{key}]`"))
                    .also(first.span, "the first")
            }
            None => *place = self.value(key.span, value).map(|table| key.with(table)),
        }
    }

    fn entries<T: DeserializeOwned>(
        &mut self,
        key: &Text,
        value: &Value,
        entries: &mut Vec<(Text, T)>,
    ) {
        let Some(table) = value.get_ref().as_table() else {
            self.diagnostics
                .error(key.span, format!("`{key}` must be a table, in single brackets"));
            return;
        };
        entries.reserve(table.len());
        for (id, value) in table {
            let id = At { value: id.get_ref().to_string(), span: self.span(id.span()) };
            entries.extend(self.value(id.span, value).map(|value| (id, value)));
        }
    }

    fn list<T: DeserializeOwned>(&mut self, key: &Text, value: &Value, list: &mut Vec<T>) {
        match value.get_ref().as_array() {
            Some(tables) => list.extend(
                tables.iter().filter_map(|table| self.value(self.span(table.span()), table)),
            ),
            None => {
                _ = self.diagnostics.error(
                    key.span,
                    format!("each {key} starts with `[[{key}]]`, in double brackets"),
                )
            }
        }
    }

    /// Serde stops at a fault, so each is reported and its key left out of the next reading.
    fn value<T: DeserializeOwned>(&mut self, heading: Span, value: &Value) -> Option<T> {
        let mut faults = Vec::new();
        loop {
            let error = match T::deserialize(ValueDeserializer::from(self.placed(value, &faults))) {
                Ok(read) => return Some(read),
                Err(error) => error,
            };
            let span = error.span().map_or(self.span(value.span()), Span::from);
            if faults.contains(&span) {
                return None;
            }
            self.fault(span, error.message());
            self.diagnostics.pruned.insert(heading);
            faults.push(span);
            if faults.len() == MOST_FAULTS || faults.len() * size(value) > MOST_READ {
                self.has_given_up = true;
                return None;
            }
        }
    }

    /// A copy without the faulty parts, whose spans count from the start of all sources.
    fn placed<'v>(&self, value: &Value<'v>, faults: &[Span]) -> Value<'v> {
        let moved = |range: Range<usize>| self.base + range.start..self.base + range.end;
        let is_sound = |range| !faults.contains(&self.span(range));
        let copy = match value.get_ref() {
            DeValue::Table(table) => {
                let sound = table
                    .iter()
                    .filter(|(key, value)| is_sound(key.span()) && is_sound(value.span()));
                let pairs = sound.map(|(key, value)| {
                    (
                        Spanned::new(moved(key.span()), key.get_ref().clone()),
                        self.placed(value, faults),
                    )
                });
                DeValue::Table(pairs.collect())
            }
            DeValue::Array(list) => DeValue::Array(
                list.iter()
                    .filter(|item| is_sound(item.span()))
                    .map(|item| self.placed(item, faults))
                    .collect(),
            ),
            other => other.clone(),
        };
        Spanned::new(moved(value.span()), copy)
    }

    /// Puts serde's message in an author's words.
    fn fault(&mut self, span: Span, message: &str) {
        if message.contains("$__toml_private_datetime") {
            self.diagnostics.error(span, "a world has no dates or times").help("put it in quotes");
            return;
        }
        if let Some((key, known)) = message
            .strip_prefix("unknown field `")
            .and_then(|rest| rest.rsplit_once("`, expected "))
        {
            let keys: Vec<_> = known.split('`').skip(1).step_by(2).collect();
            self.diagnostics
                .unknown(span, "key", key, &keys)
                .or_help(format!("the keys here are {}", keys.join(", ")));
            return;
        }
        let wording = [
            ("expected a sequence", "expected a list, in square brackets"),
            ("expected a string", "expected a text in quotes"),
            ("expected a boolean", "expected true or false"),
            ("expected a map", "expected a table"),
            ("expected u16", "expected a whole number from 0 to 65535"),
            ("expected u32", "expected a whole number, 0 or more"),
            ("expected i32", "expected a whole number"),
        ];
        let plain = wording.iter().find(|pair| message.ends_with(pair.0)).map(|pair| pair.1);
        let expectation = message.rfind("expected ").map_or(message, |at| &message[at..]);
        self.diagnostics.error(span, plain.unwrap_or(expectation));
    }
}

fn quoting_help(line: &str) -> Option<&'static str> {
    let value = line.split_once('=')?.1.trim();
    let quote = value.chars().next()?;
    Some(match (quote, value.matches(quote).count()) {
        ('“' | '”' | '‘' | '’', _) => {
            "TOML needs straight quotes around a text, not curly ones"
        }
        ('"', 3..) if !value.starts_with("\"\"\"") => {
            "the text has quotes of its own: put ''' before and after it"
        }
        ('\'', 3..) if !value.starts_with("'''") => {
            "an apostrophe ends a text in single quotes: put ''' before and after it"
        }
        ('"' | '\'', 1) => "a text that runs over several lines needs ''' before and after it",
        ('"', _) if value.contains('\\') => {
            "a backslash is special between double quotes, but not between ''' and '''"
        }
        _ if quote.is_alphabetic() => "a text or an id needs quotes around it",
        _ => return None,
    })
}
