//! The DOT language, as graphviz.org/doc/info/lang.html defines it, with the place of each name.

use winnow::ascii::{Caseless, till_line_ending};
use winnow::combinator::{
    alt, cut_err, delimited, eof, fail, not, opt, peek, preceded, repeat, separated, terminated,
};
use winnow::error::{ContextError, ModalResult};
use winnow::stream::{Location, Stateful};
use winnow::token::{any, none_of, one_of, take_until, take_while};
use winnow::{LocatingSlice, Parser};

use crate::diagnostics::Diagnostics;
use crate::model::Text;
use crate::sources::{File, Span};

const DEEPEST: usize = 50;
const ENTITIES: [(&str, &str); 5] =
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];

type Input<'a> = Stateful<LocatingSlice<&'a str>, Position>;
type Parsed<T> = ModalResult<T, ContextError<&'static str>>;

#[derive(Clone, Copy, Debug)]
struct Position {
    /// Where the file starts among the sources.
    base: usize,
    depth: usize,
}

/// A graph or a subgraph, less its drawing hints.
#[derive(Clone, Default)]
pub struct Graph {
    pub name: Text,
    pub statements: Vec<Statement>,
}

#[derive(Clone)]
pub enum Statement {
    /// With their description.
    Nodes(Vec<Text>, Option<Text>),
    Subgraph(Graph),
    /// Each node of one group leads to each of the next.
    Edges(Vec<Vec<Text>>),
    /// The description of the nodes that follow in this graph, unless they have their own.
    Default(Text),
    Hint,
}

/// Reports the first fault, if there is one.
pub fn parse(file: &File, diagnostics: &mut Diagnostics) -> Option<Graph> {
    let input = Stateful {
        input: LocatingSlice::new(file.text.as_str()),
        state: Position { base: file.start, depth: 0 },
    };
    let start = (gap, opt(keyword("strict")), keyword("digraph").context("`digraph`"));
    let mut graph = delimited(start, body, eof.context("the end of the file"));
    let error = match graph.parse(input) {
        Ok(mut graph) => {
            graph.hand_down(None);
            return Some(graph);
        }
        Err(error) => error,
    };
    let (before, expected) =
        (file.text[..error.offset()].trim_end_matches('\n'), error.inner().context().next());
    let at = if error.offset() == file.text.len() { before.len() } else { error.offset() };
    let fault = diagnostics.error(
        file.place_of(&file.text[at..at]),
        format!("expected {}", expected.unwrap_or(&"a name")),
    );
    // A text can run over lines, so a missing quote shows only further on.
    let is_odd = |line: &&str| (line.matches('"').count() - line.matches("\\\"").count()) % 2 == 1;
    if let Some(line) = before.lines().find(is_odd) {
        fault.also(file.place_of(line.trim()), "is a quote missing here?");
    }
    None
}

impl Graph {
    fn hand_down(&mut self, mut default: Option<Text>) {
        for statement in &mut self.statements {
            match statement {
                Statement::Default(description) => default = Some(description.clone()),
                Statement::Nodes(_, own @ None) => own.clone_from(&default),
                Statement::Subgraph(inner) => inner.hand_down(default.clone()),
                _ => {}
            }
        }
    }

    fn nodes(&self) -> Vec<Text> {
        let nodes = self.statements.iter().flat_map(|statement| match statement {
            Statement::Nodes(names, _) => names.clone(),
            Statement::Subgraph(graph) => graph.nodes(),
            Statement::Edges(groups) => groups.concat(),
            Statement::Default(_) | Statement::Hint => vec![],
        });
        nodes.collect()
    }
}

fn gap(input: &mut Input) -> Parsed<()> {
    let block = ("/*", cut_err(take_until(0.., "*/").context("a `*/` to end this comment")), "*/");
    let line = (alt(("//", "#")), till_line_ending);
    repeat(0.., alt((take_while(1.., char::is_whitespace).void(), block.void(), line.void())))
        .parse_next(input)
}

fn sign<'a>(sign: &'static str) -> impl FnMut(&mut Input<'a>) -> Parsed<()> {
    move |input| (sign, gap).void().parse_next(input)
}

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || letter == '_'
        || !(letter.is_ascii() || letter.is_whitespace())
}

fn keyword<'a>(word: &'static str) -> impl FnMut(&mut Input<'a>) -> Parsed<()> {
    move |input| {
        (Caseless(word), not((opt(one_of(['-', '.'])), one_of(is_letter))), gap)
            .void()
            .parse_next(input)
    }
}

fn id(input: &mut Input) -> Parsed<Text> {
    // Graphviz would cut `magic-wand` in two, but STAG's names may hold hyphens.
    let word = || take_while(1.., |letter| is_letter(letter) || letter == '.');
    let bare = (opt('-'), separated::<_, _, (), _, _, _, _>(1.., word(), '-')).take();
    let joined = separated(1.., quoted, (gap, sign("+"))).map(|parts: Vec<String>| parts.concat());
    let (value, span) =
        alt((bare.map(str::to_owned), joined, html)).with_span().parse_next(input)?;
    gap(input)?;
    let base = input.state.base;
    Ok(Text { value, span: (base + span.start..base + span.end).into() })
}

fn quoted(input: &mut Input) -> Parsed<String> {
    let escape = alt((
        '"'.value("\""),
        '\\'.value("\\"),
        '\n'.value(""),
        one_of(['n', 'l', 'r']).value("\n"),
    ));
    let piece = alt((preceded('\\', escape), none_of('"').take()));
    let text = terminated(repeat(0.., piece), '"');
    preceded('"', cut_err(text.context("a `\"` to end a text"))).parse_next(input)
}

fn html(input: &mut Input) -> Parsed<String> {
    '<'.parse_next(input)?;
    let (mut text, mut depth) = (String::new(), 1);
    loop {
        match cut_err(any.context("a `>` to end a text")).parse_next(input)? {
            '>' if depth == 1 => {
                return Ok(ENTITIES
                    .iter()
                    .fold(text, |text, (entity, sign)| text.replace(entity, sign)));
            }
            '>' => depth -= 1,
            '<' => {
                text.extend(opt(Caseless("br")).parse_next(input)?.map(|_| ' '));
                depth += 1;
            }
            letter if depth == 1 => text.push(letter),
            _ => {}
        }
    }
}

/// An optional name, and statements in braces.
fn body(input: &mut Input) -> Parsed<Graph> {
    let start = input.state.base + input.current_token_start();
    let name = opt(id).parse_next(input)?;
    sign("{").context("`{`").parse_next(input)?;
    if input.state.depth == DEEPEST {
        return cut_err(fail.context("subgraphs to be at most 50 deep")).parse_next(input);
    }
    input.state.depth += 1;
    let statements = repeat(
        0..,
        terminated(statement, repeat::<_, _, (), _, _>(0.., alt((sign(";"), sign(","))))),
    );
    let statements =
        cut_err(terminated(statements, sign("}").context("a name, `subgraph` or `}`")))
            .parse_next(input)?;
    input.state.depth -= 1;
    let unnamed = Text { value: String::new(), span: Span { start, end: start + 1 } };
    Ok(Graph { name: name.unwrap_or(unnamed), statements })
}

/// Gives the description, since the rest are drawing hints.
fn attributes(input: &mut Input) -> Parsed<Option<Text>> {
    let value =
        cut_err(preceded(sign("=").context("`=` and a value"), id.context("a value in quotes")));
    let pair = terminated((id, value), opt(alt((sign(","), sign(";")))));
    let list = delimited(
        sign("["),
        repeat::<_, _, Vec<_>, _, _>(0.., pair),
        cut_err(sign("]").context("`]`")),
    );
    let lists: Vec<Vec<(Text, Text)>> = repeat(0.., list).parse_next(input)?;
    let description =
        lists.into_iter().flatten().rfind(|pair| pair.0.eq_ignore_ascii_case("description"));
    Ok(description.map(|pair| pair.1))
}

fn node(input: &mut Input) -> Parsed<Text> {
    terminated(id, repeat::<_, _, (), _, _>(0..=2, (sign(":"), id))).parse_next(input)
}

/// `a, b` is a list, as in Graphviz. But `a -> b, c -> d` is taken for two paths, as it is meant.
fn nodes(input: &mut Input, is_target: bool) -> Parsed<Statement> {
    let keywords = alt((keyword("subgraph"), keyword("node"), keyword("edge"), keyword("graph")));
    let starts_another = alt(("=", "->".verify(|_: &str| is_target)));
    let further = delimited((sign(","), not(keywords)), node, not(starts_another));
    let (first, rest): (_, Vec<_>) = (node, repeat(0.., further)).parse_next(input)?;
    Ok(Statement::Nodes([vec![first], rest].concat(), None))
}

/// A subgraph or some nodes, either of which can be an end of an edge.
fn end<'a>(is_target: bool) -> impl FnMut(&mut Input<'a>) -> Parsed<Statement> {
    move |input| {
        alt((
            preceded(keyword("subgraph"), cut_err(body)).map(Statement::Subgraph),
            preceded(peek('{'), body).map(Statement::Subgraph),
            |input: &mut Input| nodes(input, is_target),
        ))
        .parse_next(input)
    }
}

fn statement(input: &mut Input) -> Parsed<Statement> {
    if let Some(description) = opt(preceded(keyword("node"), attributes)).parse_next(input)? {
        return Ok(description.map_or(Statement::Hint, Statement::Default));
    }
    let defaults = (alt((keyword("edge"), keyword("graph"))), attributes).void();
    let setting = (id, sign("="), cut_err(id.context("a value"))).void();
    if opt(alt((defaults, setting))).parse_next(input)?.is_some() {
        return Ok(Statement::Hint);
    }
    let first = end(false)(input)?;
    let arrow = alt((
        sign("->"),
        preceded(peek("--"), cut_err(fail.context("`->`, since a path is one way"))),
    ));
    let rest: Vec<_> =
        repeat(0.., preceded(arrow, cut_err(end(true).context("where the path leads"))))
            .parse_next(input)?;
    let description = attributes(input)?;
    Ok(match first {
        Statement::Nodes(names, _) if rest.is_empty() => Statement::Nodes(names, description),
        _ if rest.is_empty() => first,
        _ => {
            let nodes = |end| Graph { statements: vec![end], ..Graph::default() }.nodes();
            Statement::Edges([first].into_iter().chain(rest).map(nodes).collect())
        }
    })
}
