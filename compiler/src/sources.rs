//! The files of a world, laid end to end so that one offset names any place in them.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

/// A stretch of some file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

#[derive(Debug)]
pub struct File {
    /// What messages call it.
    pub name: String,
    /// None for the library, and for text that was handed over.
    pub path: Option<PathBuf>,
    pub text: String,
    pub start: usize,
    line_ends: OnceLock<Vec<usize>>,
}

#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<File>,
    /// Every file that was asked for, even if it could not be read.
    pub(crate) wanted: Vec<PathBuf>,
}

impl File {
    pub fn is_library(&self) -> bool {
        self.name.starts_with("<library>")
    }

    /// Where a slice of its text lies.
    pub fn place_of(&self, part: &str) -> Span {
        let start = self.start + part.as_ptr().addr() - self.text.as_ptr().addr();
        Span { start, end: start + part.len() }
    }
}

impl Sources {
    pub fn add(&mut self, name: String, path: Option<PathBuf>, text: &str) -> &File {
        let text = text.trim_start_matches('\u{feff}');
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.to_owned()
        };
        let start = self.end();
        self.files.push_mut(File { name, path, text, start, line_ends: OnceLock::new() })
    }

    /// Where the next file will start.
    pub fn end(&self) -> usize {
        self.files.last().map_or(0, |file| file.start + file.text.len() + 1)
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// Where the file that a span starts in ends.
    pub fn end_of(&self, span: Span) -> usize {
        let file = self.file_of(span);
        file.start + file.text.len()
    }

    pub fn wanted(&self) -> &[PathBuf] {
        &self.wanted
    }

    /// The line and column of an offset, counted from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let file = self.file_of((offset..offset).into());
        let at = file.text.floor_char_boundary(offset - file.start);
        let line_ends =
            file.line_ends.get_or_init(|| file.text.match_indices('\n').map(|end| end.0).collect());
        let line = line_ends.partition_point(|&end| end < at);
        let start = line.checked_sub(1).map_or(0, |above| line_ends[above] + 1);
        (line + 1, file.text[start..at].chars().count() + 1)
    }

    /// Its file and line, and how it begins. A table's header says little, so the next line is shown.
    pub fn cite(&self, span: Span) -> String {
        let file = self.file_of(span);
        let mut start = file.text.floor_char_boundary(span.start - file.start);
        // Only in TOML does the rest of a line make sense alone.
        if !file.name.to_lowercase().ends_with(".toml") {
            start = file.text[..start].rfind('\n').map_or(0, |end| end + 1);
        }
        let lines = file.text[start..].lines().map(str::trim);
        let mut telling = lines.filter(|line| {
            line.contains(char::is_alphanumeric)
                && !line.starts_with('#')
                && !line.starts_with("[[")
        });
        let line = telling.next().unwrap_or("");
        // What follows a text on its line is no part of it.
        let is_inside_text = file.text[..start].ends_with(['"', '\'']);
        let closed = ["\" }", "\" #", "\", "].iter().filter_map(|end| line.find(end)).min();
        let line = &line[..closed.filter(|_| is_inside_text).unwrap_or(line.len())];
        let line = if line.contains('=') {
            line
        } else {
            line.trim_end_matches(['"', '\'', ')', ';', ']'])
        };
        let (start, rest) = line.split_at(line.floor_char_boundary(56));
        format!(
            "{}:{} {start}{}",
            file.name,
            self.position(span.start).0,
            if rest.is_empty() { "" } else { "…" }
        )
    }

    pub fn file_of(&self, span: Span) -> &File {
        &self.files[self.files.partition_point(|file| file.start <= span.start) - 1]
    }

    /// Where part of a TOML string's value was written, given where the string was.
    pub fn inside(&self, string: Span, part: Range<usize>) -> Span {
        let file = self.file_of(string);
        let written =
            file.text.get(string.start - file.start..string.end - file.start).unwrap_or("");
        // Only TOML's strings are quoted. Any other value was not written letter for letter.
        if !written.starts_with(['"', '\'']) {
            return string;
        }
        let at = |offset| string.start + written_offset(written, offset);
        Span { start: at(part.start), end: at(part.end) }
    }
}

/// Walks a string as it was written until `offset` bytes of its value have gone by.
fn written_offset(written: &str, offset: usize) -> usize {
    let openers = ["'''\n", "\"\"\"\n", "'''", "\"\"\"", "'", "\""];
    let mut rest =
        openers.iter().find_map(|opener| written.strip_prefix(opener)).unwrap_or(written);
    let mut passed = 0;
    while let Some(next) = rest.chars().next() {
        let escape = rest.strip_prefix('\\').filter(|_| written.starts_with('"'));
        let (taken, given) = match escape.map(|escape| (escape, escape.chars().next())) {
            None => (next.len_utf8(), next.len_utf8()),
            Some((escape, Some(' ' | '\t' | '\n'))) => {
                (rest.len() - escape.trim_ascii_start().len(), 0)
            }
            Some((escape, Some(kind @ ('x' | 'u' | 'U')))) => {
                let digits = [('x', 2), ('u', 4)]
                    .iter()
                    .find(|form| form.0 == kind)
                    .map_or(8, |form| form.1);
                let code = escape.get(1..=digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
                (2 + digits, code.and_then(char::from_u32).map_or(1, char::len_utf8))
            }
            Some(_) => (2, 1),
        };
        if passed >= offset && given > 0 {
            break;
        }
        (rest, passed) = (rest.get(taken..).unwrap_or(""), passed + given);
    }
    written.len() - rest.len()
}
