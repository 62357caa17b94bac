//! What is wrong with a world, kept as data until it is shown.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::sources::{Sources, Span};

/// Looking for a near name costs a pass over all names, so it is done for this many faults.
const MOST_SUGGESTIONS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    span: Option<Span>,
    is_error: bool,
    message: String,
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

    pub fn also(&mut self, span: Span, label: impl Into<String>) -> &mut Self {
        self.also = Some((span, label.into()));
        self
    }
}

#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    pub fn error(
        &mut self,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.errors += 1;
        self.push(span.into(), true, message.into())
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
        let near = (self.list.len() < MOST_SUGGESTIONS).then(|| nearest(name, known))??;
        Some(format!("did you mean `{near}`?"))
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    fn push(&mut self, span: Option<Span>, is_error: bool, message: String) -> &mut Diagnostic {
        self.list.push_mut(Diagnostic { span, is_error, message, help: None, also: None })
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
    sources: Sources,
    list: Vec<Diagnostic>,
}

impl Report {
    pub(crate) fn new(sources: Sources, diagnostics: Diagnostics) -> Self {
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

    /// Each error and warning as rustc would show it.
    pub fn render(&self, colour: bool) -> impl Iterator<Item = String> {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let files = self.sources.files().iter();
        let lines: Vec<usize> =
            files.flat_map(|file| line_starts(&file.text).map(|at| file.start + at)).collect();
        self.list.iter().map(move |diagnostic| {
            let level = if diagnostic.is_error { Level::ERROR } else { Level::WARNING };
            let mut group = Group::with_title(level.primary_title(&diagnostic.message));
            let primary = diagnostic.span.map(|span| (span, AnnotationKind::Primary, None));
            let also = diagnostic
                .also
                .as_ref()
                .map(|(span, label)| (*span, AnnotationKind::Context, Some(label)));
            for (span, kind, label) in primary.into_iter().chain(also) {
                let file = self.sources.file_of(span);
                let line_of = |offset| lines.partition_point(|&start| start <= offset) - 1;
                let first = line_of(span.start);
                let from = lines[first] - file.start;
                let line = file.text[from..].lines().next().unwrap_or("");
                let clamp = |offset: usize| line.floor_char_boundary(offset - lines[first]);
                let mark =
                    kind.span(clamp(span.start)..clamp(span.end.max(span.start))).label(label);
                let number = first - line_of(file.start) + 1;
                group = group.element(
                    Snippet::source(line).path(&file.name).line_start(number).annotation(mark),
                );
            }
            let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
            renderer.render(&[group.elements(help)])
        })
    }
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1))
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(false).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Report {}
