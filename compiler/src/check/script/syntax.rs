//! Parses rule text with `syn`, which must not see Rust's keywords or unbounded nesting.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::spanned::Spanned;

const MOST_TOKENS: usize = 5000;
const DEEPEST: usize = 50;
/// A longer text is not likely to come twice.
const SHORT: usize = 24;

/// Goes before a word that Rust reserves. No id can start with it.
const DISGUISE: &str = "Id_";

const RUST_KEYWORDS: [&str; 47] = [
    "abstract",
    "as",
    "async",
    "await",
    "become",
    "box",
    "builtin",
    "const",
    "continue",
    "crate",
    "do",
    "dyn",
    "enum",
    "extern",
    "final",
    "fn",
    "gen",
    "impl",
    "in",
    "loop",
    "macro",
    "macro_rules",
    "match",
    "mod",
    "move",
    "override",
    "priv",
    "pub",
    "raw",
    "ref",
    "safe",
    "self",
    "static",
    "struct",
    "super",
    "trait",
    "try",
    "type",
    "typeof",
    "union",
    "unsafe",
    "unsized",
    "use",
    "virtual",
    "where",
    "while",
    "yield",
];

pub struct Fault {
    pub part: Range<usize>,
    pub message: String,
    pub help: Option<&'static str>,
}

/// Remembers what it has parsed, since the likes of `A` and `actor` come up hundreds of times.
#[derive(Default)]
pub struct Syntax(HashMap<String, Rc<[syn::Stmt]>>);

impl Syntax {
    pub fn parse(&mut self, text: &str) -> Result<Rc<[syn::Stmt]>, Fault> {
        if let Some(known) = self.0.get(text) {
            return Ok(known.clone());
        }
        let statements: Rc<[_]> = parse(text)?.into();
        if text.len() <= SHORT {
            self.0.insert(text.to_owned(), statements.clone());
        }
        Ok(statements)
    }
}

fn parse(text: &str) -> Result<Vec<syn::Stmt>, Fault> {
    let fault = |part: Range<usize>, message: String| {
        // The end of the input has no span of its own.
        let end = text.trim_end().len();
        let part =
            if part.is_empty() && message.contains("end of input") { end..end } else { part };
        Fault { help: advice(text, &part, &message), part, message }
    };
    let tokens = text.parse::<TokenStream>().map_err(|error| {
        let at = error.span().byte_range().start;
        fault(
            at..at + 1,
            "a bracket or a quote is not closed, or this character cannot be in a rule".to_owned(),
        )
    })?;
    let tokens = if is_harmless(text) {
        tokens
    } else {
        disguise(tokens, 0, &mut 0).map_err(|(part, message)| fault(part, message))?
    };
    syn::Block::parse_within
        .parse2(tokens)
        .map_err(|error| fault(error.span().byte_range(), error.to_string()))
}

fn advice(text: &str, part: &Range<usize>, message: &str) -> Option<&'static str> {
    let rest = text.get(part.start..).unwrap_or("");
    let word = rest.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or("");
    let has_word = |wanted: &[&str]| {
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|word| wanted.contains(&word))
    };
    if rest.starts_with(['\'', '“', '”', '‘']) || text.contains("('") {
        Some("a text in a rule goes in straight double quotes, with ''' around the whole rule")
    } else if ["and", "or"].contains(&word)
        || text[..text.floor_char_boundary(part.start)].trim_end().ends_with("not")
    {
        Some("write `&&` for and, `||` for or, and `!` for not")
    } else if has_word(&["while", "loop"]) && !message.contains("bracket") {
        Some("the only loop is `for`, so that every turn ends")
    } else if word == "in" {
        Some("to ask where a thing is, write `place.has(thing)`")
    } else if text[..text.floor_char_boundary(part.start)].trim_end().ends_with("match") {
        Some("there is no `match`; use `if` and `else if`")
    } else if message.contains("expected `;`") {
        Some("each statement ends with `;`")
    } else {
        None
    }
}

/// A quick test that spares rebuilding the tokens, for all but a few rules.
fn is_harmless(text: &str) -> bool {
    let outside_texts = if text.contains(['\\', '/', '\'']) {
        vec![text]
    } else {
        text.split('"').step_by(2).collect()
    };
    let mut words = outside_texts
        .iter()
        .flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    text.len() <= MOST_TOKENS
        && text.matches(['(', '[', '{']).count() <= DEEPEST
        && words.all(|word| word.len() < 2 || RUST_KEYWORDS.binary_search(&word).is_err())
}

fn disguise(
    tokens: TokenStream,
    depth: usize,
    count: &mut usize,
) -> Result<TokenStream, (Range<usize>, String)> {
    let mut disguised: Vec<TokenTree> = vec![];
    let mut in_loop_head = false;
    for token in tokens {
        *count += 1;
        if *count > MOST_TOKENS || depth > DEEPEST {
            let message = format!(
                "a rule can have {MOST_TOKENS} words and signs, in brackets {DEEPEST} deep"
            );
            return Err((token.span().byte_range(), message));
        }
        disguised.push(match token {
            TokenTree::Group(group) => {
                let mut inner =
                    Group::new(group.delimiter(), disguise(group.stream(), depth + 1, count)?);
                inner.set_span(group.span());
                inner.into()
            }
            TokenTree::Ident(ident) => {
                let word = ident.to_string();
                let is_grammar = word == "in" && std::mem::take(&mut in_loop_head);
                in_loop_head |= word == "for";
                let is_reserved =
                    RUST_KEYWORDS.binary_search(&word.as_str()).is_ok() && !is_grammar;
                if is_reserved {
                    Ident::new(&format!("{DISGUISE}{word}"), ident.span())
                } else {
                    ident
                }
                .into()
            }
            other => other,
        });
    }
    Ok(disguised.into_iter().collect())
}

/// The word as the author wrote it.
pub fn word(ident: &Ident) -> String {
    let word = ident.to_string();
    word.strip_prefix(DISGUISE).map(str::to_owned).unwrap_or(word)
}

/// The name, if the expression is nothing else.
pub fn bare_name(expr: &syn::Expr) -> Option<String> {
    if let syn::Expr::Path(path) = expr { path.path.get_ident().map(word) } else { None }
}

pub fn string(expr: &syn::Expr) -> Option<&syn::LitStr> {
    if let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(string), .. }) = expr {
        Some(string)
    } else {
        None
    }
}

pub fn part(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}
