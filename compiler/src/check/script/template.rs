//! Texts: plain words, with `{…}` for values, choices and styles.

use std::ops::Range;

use talekiln_engine::Style;
use talekiln_engine::tables::{Op, Service};

use super::builtins::{self, PHRASES};
use super::{Code, Typed};
use crate::check::names::Name;
use crate::ir::{Expr, Marks, Sign, Type};

const DEEPEST: usize = 50;
const MOST_BRANCHES: usize = 500;

const STYLES: [(&str, Style); 3] =
    [("em", Style::Emphasis), ("strong", Style::Strong), ("heading", Style::Title)];

enum Piece<'t> {
    Words(String),
    Space,
    Paragraph,
    /// What stands between braces, and where that starts.
    Tag(&'t str, usize),
}

type Pieces<'t> = std::vec::IntoIter<Piece<'t>>;

/// The tag that ended a run of pieces; none at the end of the text.
type Closer<'t> = Option<(&'t str, usize)>;

fn range((tag, at): (&str, usize)) -> Range<usize> {
    at..at + tag.len()
}

/// The words that a text starts with, as far as single spaces join them.
fn plain_words(text: &str) -> &str {
    // As if a space came first, so that a text that starts with one has none.
    let mut after_space = true;
    let end = text.find(|letter: char| {
        let is_second_space = std::mem::replace(&mut after_space, letter == ' ') && letter == ' ';
        is_second_space || matches!(letter, '{' | '}') || letter.is_control()
    });
    text[..end.unwrap_or(text.len())].trim_end_matches(' ')
}

/// Skips the rest of a text, and closes the tags that are open, so that no more errors follow.
fn give_up(pieces: &mut Pieces, open: usize) {
    *pieces = Vec::from_iter((0..open).map(|_| Piece::Tag("end", 0))).into_iter();
}

impl Code<'_, '_> {
    /// Checks a text that starts `offset` bytes into the code being checked.
    pub fn template(&mut self, text: &str, offset: usize) -> Expr {
        self.within(offset, |code| {
            let mut pieces = code.cut(text).into_iter();
            loop {
                let (run, closer) = code.run(&mut pieces, Style::Plain, 0);
                let Some(stray) = closer else { return code.covered(0, run) };
                code.error(range(stray), format!("`{{{}}}` has nothing to close", stray.0));
            }
        })
    }

    /// Lets the tools hear that a text, or one branch of it, was said.
    fn covered(&mut self, at: usize, text: Expr) -> Expr {
        let has_words = self.checker.marks == Marks::All
            && text.any(&mut |part| matches!(part, Expr::Print(_)));
        if has_words { self.checker.marked(Sign::Text, self.place(at..at + 1), text) } else { text }
    }

    fn cut<'t>(&mut self, text: &'t str) -> Vec<Piece<'t>> {
        let mut pieces = vec![];
        let end = text.trim_ascii_end().len();
        let mut at = text.len() - text.trim_ascii_start().len();
        while at < end {
            let rest = &text[at..end];
            let words = plain_words(rest).len();
            let blank = &rest[..rest.len() - rest.trim_ascii_start().len()];
            let (piece, length) = if words > 0 {
                (Piece::Words(rest[..words].to_owned()), words)
            } else if !blank.is_empty() {
                let piece = match blank.matches('\n').count() {
                    0 if blank.len() > 1 => Piece::Words(" ".repeat(blank.len())),
                    0 | 1 => Piece::Space,
                    _ => Piece::Paragraph,
                };
                (piece, blank.len())
            } else if rest.starts_with("{{") || rest.starts_with("}}") {
                (Piece::Words(rest[..1].to_owned()), 2)
            } else if rest.starts_with('}') {
                (Piece::Words("}".to_owned()), 1)
            } else if let Some(close) = rest.find('}').filter(|_| rest.starts_with('{')) {
                let tag = rest[1..close].trim_start();
                (Piece::Tag(tag.trim_end(), at + close - tag.len()), close + 1)
            } else {
                let (message, help) = match rest.starts_with('{') {
                    true => ("this `{` is never closed", "write `{{` for a brace"),
                    false => (
                        "a text cannot hold a control character",
                        "for style, use `{em}` or `{strong}`",
                    ),
                };
                self.error(at..at + 1, message).help(help);
                break;
            };
            match (piece, &mut pieces[..]) {
                (Piece::Words(word), [.., Piece::Words(run), Piece::Space]) => {
                    run.extend([" ", &word]);
                    pieces.pop();
                }
                (piece, _) => pieces.push(piece),
            }
            at += length;
        }
        pieces
    }

    /// Checks pieces up to the next `{else}`, `{or}` or `{end}`.
    fn run<'t>(
        &mut self,
        pieces: &mut Pieces<'t>,
        style: Style,
        depth: usize,
    ) -> (Expr, Closer<'t>) {
        let mut steps = Vec::with_capacity(pieces.len().min(4));
        while let Some(piece) = pieces.next() {
            steps.push(match piece {
                Piece::Words(words) => Expr::Print(words),
                Piece::Space => Expr::op(Op::Space, []),
                Piece::Paragraph => Expr::op(Op::Paragraph, []),
                Piece::Tag(tag, at)
                    if ["end", "or", "else"].contains(&tag) || tag.starts_with("else if ") =>
                {
                    return (Expr::Seq(steps), Some((tag, at)));
                }
                Piece::Tag(tag, at) if depth == DEEPEST => {
                    self.error(range((tag, at)), format!("a text's tags can nest {DEEPEST} deep"));
                    give_up(pieces, depth);
                    Expr::Nothing
                }
                Piece::Tag(tag, at) => self.tag((tag, at), pieces, style, depth + 1),
            });
        }
        (Expr::Seq(steps), None)
    }

    fn tag<'t>(
        &mut self,
        (tag, at): (&'t str, usize),
        pieces: &mut Pieces<'t>,
        style: Style,
        depth: usize,
    ) -> Expr {
        // An author's variable may have the name of a tag.
        let is_variable = matches!(self.id(tag), Some(Name::Var(_)));
        let inner_style = STYLES.iter().find(|style| style.0 == tag).map(|style| style.1);
        let opens = tag.starts_with("if ")
            || ["first", "cycle", "random"].contains(&tag)
            || inner_style.is_some();
        if is_variable || !opens {
            return match tag {
                "br" if !is_variable => Expr::op(Op::EndLine, []),
                "space" if !is_variable => Expr::op(Op::Space, []),
                "paragraph" if !is_variable => Expr::op(Op::Paragraph, []),
                _ => self.within(at, |code| code.interpolation(tag)),
            };
        }
        let (mut branches, mut opener) = (vec![], (tag, at));
        loop {
            let (body, closer) = self.run(pieces, inner_style.unwrap_or(style), depth);
            branches.push((
                opener,
                if inner_style.is_some() {
                    body
                } else {
                    self.covered(opener.1.saturating_sub(1), body)
                },
            ));
            opener = match closer {
                Some(("end", _)) => break,
                Some(next) if branches.len() == MOST_BRANCHES => {
                    self.error(
                        range(next),
                        format!("a choice in a text can have {MOST_BRANCHES} branches"),
                    );
                    give_up(pieces, depth - 1);
                    break;
                }
                Some(next)
                    if inner_style.is_none() && opener.0 != "else" && follows(tag, next.0) =>
                {
                    next
                }
                Some(next) => {
                    self.error(range(next), format!("`{{{}}}` cannot come here", next.0))
                        .help("`{if}` takes `{else if}` and `{else}`; the variants take `{or}`");
                    (tag, at)
                }
                None => {
                    self.error(range((tag, at)), "this has no `{end}`");
                    break;
                }
            };
        }
        let set_style = |style: Style| Expr::Op(Op::Style, style as u32, vec![]);
        match inner_style {
            Some(inner) => {
                Expr::Seq(vec![set_style(inner), branches.remove(0).1, set_style(style)])
            }
            None if tag.starts_with("if ") => self.conditional(branches),
            None => self.variants(tag, branches.into_iter().map(|branch| branch.1).collect()),
        }
    }

    fn conditional(&mut self, branches: Vec<((&str, usize), Expr)>) -> Expr {
        branches.into_iter().rev().fold(Expr::Nothing, |otherwise, ((tag, at), body)| {
            let Some((_, condition)) = tag.split_once("if ") else { return body };
            let test = self.within(at + tag.len() - condition.len(), |code| {
                code.whole(condition, Some(Type::Bool)).0
            });
            Expr::branch(test, body, otherwise)
        })
    }

    fn variants(&mut self, tag: &str, mut bodies: Vec<Expr>) -> Expr {
        if tag == "first" && bodies.len() == 1 {
            bodies.push(Expr::Nothing);
        }
        let (chosen, last) = (self.checker.new_local(), bodies.len() as i32 - 1);
        let bodies = bodies.into_iter().enumerate().rev().map(|(index, body)| (index as i32, body));
        let choice = bodies.fold(Expr::Nothing, |otherwise, (index, body)| {
            if index == last {
                body
            } else {
                Expr::branch(Expr::Local(chosen).equals(Expr::Const(index)), body, otherwise)
            }
        });
        if tag == "random" {
            return Expr::bind(
                chosen,
                Expr::Service(Service::Random, vec![Expr::Const(0), Expr::Const(last)]),
                choice,
            );
        }
        let counter = self.checker.hidden_var(&self.context.key, tag, Type::Unit);
        let has_next = Expr::op(Op::Less, [Expr::Local(chosen), Expr::Const(last)]);
        let next = Expr::branch(
            has_next,
            Expr::Local(chosen).plus(Expr::Const(1)),
            Expr::Const(if tag == "cycle" { 0 } else { last }),
        );
        Expr::bind(
            chosen,
            Expr::var(counter),
            Expr::Seq(vec![Expr::set_var(counter, next), choice]),
        )
    }

    /// `{rings}`, or a phrase such as `{The lamp}`.
    fn interpolation(&mut self, tag: &str) -> Expr {
        let (word, rest) = tag.split_once(' ').unwrap_or((tag, ""));
        let is_phrase = word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
            && rest
                .trim_start()
                .starts_with(|letter: char| letter.is_ascii_alphanumeric() || letter == '(');
        if ["endif", "/if", "end if", "otherwise"].contains(&tag) {
            self.error(0..tag.len(), format!("there is no tag `{tag}`"))
                .help("a choice is `{if …}`, `{else}` and `{end}`");
            return Expr::Nothing;
        }
        if !is_phrase {
            if tag.is_empty() {
                self.error(0..0, "there is nothing between these braces")
                    .help("write `{{` for a brace");
            }
            let value = self.whole(tag, None);
            return self.print_value(value);
        }
        let parsed = self.checker.syntax.parse(&format!("{}{rest}", " ".repeat(word.len() + 1)));
        let Ok([syn::Stmt::Expr(argument, None)]) = parsed.as_deref() else {
            self.error(
                0..tag.len(),
                "braces hold a value, or one word and a value, as in `{the lamp}`",
            )
            .help("write `{{` for a brace");
            return Expr::Nothing;
        };
        let name = word.to_ascii_lowercase();
        let define = match self.id(&name) {
            Some(Name::Define(define)) => Some(define),
            _ => self.checker.library_names.get(&name).copied(),
        };
        let value = match (builtins::find(PHRASES, &name), define) {
            (Some(builtin), _) => self.call_builtin(builtin, &[argument], 0..word.len()),
            (None, Some(define)) => self.call_define(define, &[argument], 0..word.len()),
            (None, None) => {
                let (span, checker) = (self.place(0..word.len()), &mut *self.checker);
                let defined = checker.defines.iter().map(|define| define.id.as_str());
                checker.diagnostics.unknown(
                    span,
                    "phrase",
                    word,
                    defined.chain(builtins::names(PHRASES).map(|name| -> &str { name })),
                );
                return Expr::Nothing;
            }
        };
        let capital = (name != word).then(|| Expr::op(Op::Capital, []));
        Expr::Seq(capital.into_iter().chain([self.print_value(value)]).collect())
    }

    pub fn print_value(&mut self, (value, kind): Typed) -> Expr {
        let op = match kind {
            Type::Unit | Type::Unknown => return value,
            Type::Bool => {
                return Expr::branch(
                    value,
                    Expr::Print("true".to_owned()),
                    Expr::Print("false".to_owned()),
                );
            }
            Type::Number => Op::PrintDigits,
            Type::Object | Type::None => Op::PrintName,
            Type::Direction => Op::PrintDirection,
            Type::Typed => Op::PrintTyped,
            Type::Text | Type::Enum(_) => Op::Run,
        };
        Expr::op(op, [value])
    }
}

fn follows(opener: &str, next: &str) -> bool {
    if opener.starts_with("if ") {
        next != "or"
    } else {
        next == "or" || (opener == "first" && next == "else")
    }
}
