//! The three grammars, told apart by what a file holds.

use super::{Machine, State, Transition};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{LONGEST_DELAY, Screens, Text};
use crate::sources::File;

struct Parser<'a> {
    file: &'a File,
    machine: Machine,
    diagnostics: &'a mut Diagnostics,
}

pub fn parse(file: &File, diagnostics: &mut Diagnostics) -> (Machine, Screens) {
    let mut parser = Parser { file, machine: Machine::default(), diagnostics };
    let lines = || file.text.lines().map(uncommented);
    let opens_text =
        |line: &str| line.starts_with('{') || (line.starts_with('@') && line.contains('{'));
    let is_braced = lines().skip_while(|line| !line.starts_with('@')).any(opens_text);
    let mut before_headers = lines().take_while(|line| !line.starts_with('@'));
    let screens = if before_headers.any(|line| is_section(line.trim(), "[States]")) {
        parser.sectioned();
        Screens::WithParameters
    } else if is_braced {
        parser.braced();
        Screens::Cleared
    } else {
        parser.gfl();
        Screens::WithParameters
    };
    (parser.machine, screens)
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or(line)
}

fn is_section(line: &str, name: &str) -> bool {
    line.eq_ignore_ascii_case(name)
}

impl<'a> Parser<'a> {
    fn error(&mut self, part: &str, message: impl Into<String>) -> &mut Diagnostic {
        let span = self.file.place_of(part);
        self.diagnostics.error(span, message)
    }

    fn name(&self, part: &str) -> Text {
        Text { value: crate::english::single_spaced(part), span: self.file.place_of(part.trim()) }
    }

    /// Text to print as it stands, less the spaces at the ends of its lines.
    fn screen(&mut self, part: &str) -> Text {
        if let Some(at) = part.find(|letter: char| letter.is_control() && !"\n\t".contains(letter))
        {
            self.error(&part[at..at], "a text cannot hold a control character");
        }
        let lines: Vec<_> = part.trim_end().lines().map(str::trim_end).collect();
        Text { value: lines.join("\n"), span: self.file.place_of(part) }
    }

    /// Adds a state. Its header is its marks and its name.
    fn state(&mut self, header: &str, text: &str, may_be_timed: bool) {
        let header = header.trim();
        let mut name =
            header.trim_start_matches(|mark| "*+ ".contains(mark) || (may_be_timed && mark == '!'));
        let marks = &header[..header.len() - name.len()];
        let mut delay = None;
        if marks.contains('!') {
            let digits;
            (name, digits) =
                name.split_at(name.trim_end_matches(|digit: char| digit.is_ascii_digit()).len());
            delay = Some(
                digits
                    .parse()
                    .ok()
                    .filter(|delay| (1..=LONGEST_DELAY).contains(delay))
                    .unwrap_or_else(|| {
                        self.error(
                            header,
                            format!(
                                "a timed state needs a delay of 1 to {LONGEST_DELAY} milliseconds"
                            ),
                        )
                        .help("write it after the name, as in `@!Falling1000{…}`");
                        1
                    }),
            );
        }
        if name.trim().is_empty() || name.len() > 120 || name.contains(['(', ')', ':']) {
            self.error(
                header,
                "a state needs a name, of up to 120 bytes and with no `(`, `)` or `:`",
            );
        }
        let (name, text) = (self.name(name), self.screen(text));
        self.machine.states.push(State {
            name,
            text,
            is_start: marks.contains('*'),
            is_end: marks.contains('+'),
            delay,
        });
    }

    fn transition(&mut self, line: &str) {
        let parts = || {
            let (source, rest) = line.split_once('(').ok_or("`(`")?;
            let (input, rest) = rest.split_once(')').ok_or("`)`")?;
            let (target, text) = rest.split_once(':').ok_or("`:`")?;
            let named = [(source, "source state"), (input, "input"), (target, "target state")];
            named
                .iter()
                .find(|part| part.0.trim().is_empty())
                .map_or(Ok([source, input, target, text]), |part| Err(part.1))
        };
        match parts() {
            Ok([source, input, target, text]) => {
                let text = self.screen(text.trim());
                self.machine.transitions.push(Transition {
                    source: self.name(source),
                    input: self.name(input),
                    target: self.name(target),
                    text,
                });
            }
            Err(missing) => {
                _ = self
                    .error(line.trim(), format!("this transition has no {missing}"))
                    .help("write `Source (input) Target: text`")
            }
        }
    }

    fn sectioned(&mut self) {
        let mut sections = ["[States]", "[Transitions]"].into_iter().peekable();
        let mut section = None;
        for line in self
            .file
            .text
            .lines()
            .map(|line| uncommented(line).trim())
            .filter(|line| !line.is_empty())
        {
            match (section, line.split_once(':')) {
                _ if sections.peek().is_some_and(|next| is_section(line, next)) => {
                    section = sections.next()
                }
                _ if line.starts_with('[') && line.ends_with(']') => {
                    _ = self.error(
                        line,
                        "the sections are `[States]` and then `[Transitions]`, once each",
                    )
                }
                (Some("[States]"), Some((header, text))) if !header.contains('(') => {
                    self.state(header, text.trim(), false)
                }
                (Some("[States]"), _) => {
                    _ = self
                        .error(line, "a state is written `Name: description`")
                        .help("transitions go after a `[Transitions]` line")
                }
                (Some(_), _) => self.transition(line),
                (None, _) => {
                    _ = self
                        .error(line, "this comes before `[States]`")
                        .help("start a comment with `#`")
                }
            }
        }
    }

    fn gfl(&mut self) {
        let mut rest = self.file.text.as_str();
        while let Some(line) = next_line(&mut rest) {
            if let Some(transition) = line.strip_prefix('>') {
                self.transition(uncommented(transition));
            } else if let Some(header) =
                line.strip_prefix('@').map(|header| uncommented(header).trim_end())
            {
                let (name, after) = header.split_once(':').unwrap_or_else(|| {
                    let span = self.file.place_of(header);
                    self.diagnostics.warning(span, "this header has no `:` at its end");
                    (header, "")
                });
                if !after.is_empty() {
                    self.error(after.trim(), "a screen starts on the line after its header")
                        .help("start each of its lines with a space");
                }
                let lines = rest
                    .split_inclusive('\n')
                    .take_while(|line| line.starts_with([' ', '\t', '\n']));
                let screen;
                (screen, rest) = rest.split_at(lines.map(str::len).sum());
                self.state(name, screen, false);
            }
        }
    }

    fn braced(&mut self) {
        let mut rest: &'a str = &self.file.text;
        loop {
            let from_line = rest;
            let Some(line) = next_line(&mut rest) else { return };
            if let Some(transition) = line.strip_prefix('>') {
                self.transition(transition);
            } else if let Some(header) = line.strip_prefix('@') {
                // The brace may stand on the next line.
                let name = header.split('{').next().unwrap_or(header);
                let Some(inside) =
                    from_line["@".len() + name.len()..].trim_start().strip_prefix('{')
                else {
                    self.error(line, "this state has no `{` to start its text");
                    continue;
                };

                let text = inside.split(['{', '}']).next().unwrap_or(inside);
                if let Some(after) = inside[text.len()..].strip_prefix('}') {
                    rest = after;
                    next_line(&mut rest);
                } else {
                    self.error(line, "this state's text has no `}` to end it")
                        .help("a text cannot hold a brace");
                }
                self.state(name, text, true);
            }
        }
    }
}

fn next_line<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let line = rest.split_inclusive('\n').next()?;
    *rest = &rest[line.len()..];
    Some(line.trim_end_matches('\n'))
}
