//! What is wrong with a world, kept as data until it is shown.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use foldhash::HashSet;
use serde_json::{Value, json};

use crate::sources::{Sources, Span};

/// Looking for a near name costs a pass over all names, so it is done for this many faults.
const MOST_SUGGESTIONS: usize = 200;
/// How much of a line is looked at after the start of a fault, in bytes.
const LONGEST_SHOWN: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    span: Option<Span>,
    is_error: bool,
    message: String,
    lint: Option<&'static str>,
    help: Option<String>,
    /// Another place that has to do with it.
    also: Option<(Span, String)>,
}

impl Diagnostic {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Gives this help unless there is some already.
    pub fn or_help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help.get_or_insert(help.into());
        self
    }

    pub fn named(&mut self, lint: &'static str) -> &mut Self {
        self.lint = Some(lint);
        self
    }

    pub fn also(&mut self, span: Span, label: impl Into<String>) -> &mut Self {
        self.also = Some((span, label.into()));
        self
    }
}

#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
    /// The headings of the tables that had a faulty key cut out.
    pub pruned: HashSet<Span>,
    /// Nobody will read them, so no time is spent on suggestions.
    is_trial: bool,
}

impl Diagnostics {
    pub fn for_trial() -> Self {
        Self { is_trial: true, ..Self::default() }
    }

    pub fn error(
        &mut self,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.errors += 1;
        self.push(span.into(), true, message.into())
    }

    /// Reports what a table lacks, unless that may be the key that was faulty.
    pub fn lack(&mut self, table: Span, message: impl Into<String>) -> Option<&mut Diagnostic> {
        (!self.pruned.contains(&table)).then(|| self.error(table, message))
    }

    pub fn warning(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.push(Some(span), false, message.into())
    }

    /// Reports a name that is not known, with the nearest that is.
    pub fn unknown<S: AsRef<str>>(
        &mut self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> &mut Diagnostic {
        let help = self.suggest(name, known);
        let diagnostic = self.error(span, format!("there is no {what} `{name}`"));
        diagnostic.help = help;
        diagnostic
    }

    pub fn suggest<S: AsRef<str>>(
        &self,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Option<String> {
        let near = (!self.is_trial && self.list.len() < MOST_SUGGESTIONS)
            .then(|| nearest(name, known))??;
        Some(format!("did you mean `{near}`?"))
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    fn push(&mut self, span: Option<Span>, is_error: bool, message: String) -> &mut Diagnostic {
        self.list.push_mut(Diagnostic {
            span,
            is_error,
            message,
            lint: None,
            help: None,
            also: None,
        })
    }
}

fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '-'], "_");
    let (name, allowed) =
        (plain(name), ((name.len() + 1) / 4).clamp(usize::from(name.len() > 2), 3));
    let distance = |other: &str| match name.len().abs_diff(other.len()) {
        gap if gap <= allowed => strsim::osa_distance(&name, other),
        _ if other.split('_').any(|part| part == name)
            || name.split('_').any(|part| part == other) =>
        {
            allowed
        }
        gap => gap,
    };
    let scored = known.into_iter().map(|other| (distance(&plain(other.as_ref())), other));
    let near = scored.filter(|(distance, _)| *distance <= allowed);
    near.map(|(distance, other)| (distance, other.as_ref().to_owned())).min().map(|near| near.1)
}

/// Every error and warning of one run, with the files that they point into.
#[derive(Debug)]
pub struct Report {
    sources: Arc<Sources>,
    list: Vec<Diagnostic>,
}

impl Report {
    pub(crate) fn new(sources: Arc<Sources>, diagnostics: Diagnostics) -> Self {
        // A kind's text is checked once for each member, so faults repeat.
        let mut list = diagnostics.list;
        list.sort();
        list.dedup();
        Self { sources, list }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The files that were read from disk.
    pub fn inputs(&self) -> impl Iterator<Item = &std::path::Path> {
        self.sources.files().iter().filter_map(|file| file.path.as_deref())
    }

    #[doc(hidden)]
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Each error and warning as a line of JSON. `docs/tools.md` describes the keys.
    pub fn json(&self) -> impl Iterator<Item = String> {
        let placed = |span: Option<Span>, mut keys: Value| {
            if let Some(span) = span {
                let ((line, column), (end_line, end_column)) = (
                    self.sources.position(span.start),
                    self.sources.position(span.end.min(self.sources.end_of(span))),
                );
                keys["file"] = self.sources.file_of(span).name.as_str().into();
                for (key, value) in [
                    ("line", line),
                    ("column", column),
                    ("end_line", end_line),
                    ("end_column", end_column),
                ] {
                    keys[key] = value.into();
                }
            }
            keys
        };
        self.list.iter().map(move |diagnostic| {
            let also = diagnostic.also.as_ref();
            let keys = json!({
                "level": if diagnostic.is_error { "error" } else { "warning" },
                "lint": diagnostic.lint,
                "message": diagnostic.message,
                "help": diagnostic.help,
                "also": also.map(|(span, message)| placed(Some(*span), json!({ "message": message }))),
                "file": null, "line": null, "column": null, "end_line": null, "end_column": null,
            });
            placed(diagnostic.span, keys).to_string()
        })
    }

    /// Each error and warning as rustc would show it.
    pub fn render(&self, colour: bool) -> impl Iterator<Item = String> {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        self.list.iter().map(move |diagnostic| {
            let level = if diagnostic.is_error { Level::ERROR } else { Level::WARNING };
            let title = diagnostic
                .lint
                .into_iter()
                .fold(level.primary_title(&diagnostic.message), |title, lint| title.id(lint));
            let mut group = Group::with_title(title);
            let primary = diagnostic.span.map(|span| (span, AnnotationKind::Primary, None));
            let also = diagnostic
                .also
                .as_ref()
                .map(|(span, label)| (*span, AnnotationKind::Context, Some(label)));
            for (span, kind, label) in primary.into_iter().chain(also) {
                let file = self.sources.file_of(span);
                let at = file.text.floor_char_boundary(span.start - file.start);
                let from = file.text[..at].rfind('\n').map_or(0, |end| end + 1);
                let end = file.text.floor_char_boundary(at + LONGEST_SHOWN);
                let line = file.text[from..end].lines().next().unwrap_or("");
                let clamp = |offset: usize| line.floor_char_boundary(offset - file.start - from);
                let mark =
                    kind.span(clamp(span.start)..clamp(span.end.max(span.start))).label(label);
                let (number, _) = self.sources.position(span.start);
                group = group.element(
                    Snippet::source(line).path(&file.name).line_start(number).annotation(mark),
                );
            }
            let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
            without_c1(&renderer.render(&[group.elements(help)]))
        })
    }
}

/// The renderer makes only the lower control characters visible.
fn without_c1(text: &str) -> String {
    text.replace(|letter| matches!(letter, '\u{80}'..='\u{9F}'), "\u{FFFD}")
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(false).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Report {}
