//! Cuts a line into words, and looks each up once.

use core::ops::Range;

use arrayvec::ArrayVec;

use crate::SHORT_CUTS;
use crate::engine::Span;
use crate::tables::{
    LONGEST_WORD, MOST_WORDS, SHORT_WORD, Sense, Vocabulary, WordId, lexeme, numeric_sense,
    read_digits,
};

#[derive(Clone, Copy)]
#[repr(C)] // So that a map entry is copied into it as it stands.
pub(crate) struct Token {
    pub word: WordId,
    pub sense: Sense,
    pub span: Span,
}

/// The words of one command.
#[repr(C)] // The tokens come last, so that the other fields are within short reach.
pub(crate) struct Words {
    /// It had more words than were kept.
    pub overflowed: bool,
    /// It has an "and" or a comma.
    pub has_joint: bool,
    /// Its place in the line, without the word or stop that ends it.
    pub span: Span,
    /// Where the next command starts.
    pub next: usize,
    pub tokens: ArrayVec<Token, MOST_WORDS>,
}

impl Vocabulary {
    /// Puts a word in lower case, with straight apostrophes. Gives none if it is too long.
    pub(crate) fn fold(&self, typed: &[u8]) -> Option<ArrayVec<u8, LONGEST_WORD>> {
        self.fold_up_to(typed)
    }

    pub(crate) fn fold_up_to<const N: usize>(&self, mut typed: &[u8]) -> Option<ArrayVec<u8, N>> {
        let mut folded = ArrayVec::new();
        let mut buffer = [0; 4];
        while let [byte, rest @ ..] = typed {
            let mut pairs = self.cases.iter().filter(|_| !byte.is_ascii());
            let pair = pairs.find_map(|&(upper, lower)| {
                Some((lower, typed.strip_prefix(upper.encode_utf8(&mut buffer).as_bytes())?))
            });
            if let Some((lower, rest)) = pair {
                folded.try_extend_from_slice(lower.encode_utf8(&mut buffer).as_bytes()).ok()?;
                typed = rest;
            } else {
                folded.try_push(byte.to_ascii_lowercase()).ok()?;
                typed = rest;
            }
        }
        Some(folded)
    }

    /// Reads the token at `from` or after it, whatever its form, and gives where the next starts.
    #[inline(never)]
    fn odd_token(&self, text: &[u8], from: usize) -> Option<(Token, usize)> {
        let Range { start, mut end } = lexeme(text, from)?;
        loop {
            let typed = text.get(start..end)?;
            let (word, sense) = self.fold(typed).map_or_default(|word| *self.look_up(&word));
            // "twenty-one" is two words, unless the world knows it as one.
            let hyphen = typed.iter().skip(1).position(|&byte| byte == b'-');
            if let (WordId::UNKNOWN, Some(hyphen)) = (word, hyphen) {
                end = start + 1 + hyphen;
                continue;
            }
            let sense = if word == WordId::UNKNOWN { numeric_sense(typed) } else { sense };
            let next = end
                + usize::from(matches!(
                    (sense, text.get(end)),
                    (Sense::Abbreviation, Some(b'.')) | (_, Some(b'-'))
                ));
            return Some((Token { word, sense, span: Span::new(start, end) }, next));
        }
    }

    /// Whether a surname comes at `from`, perhaps after more initials, and not a new command.
    #[cold]
    fn has_surname(&self, text: &[u8], mut from: usize, may_be_unknown: bool) -> bool {
        while let Some((token, next)) = self.odd_token(text, from) {
            if !token.is_letter_and_stop(text) {
                let is_verb = self.verbs_by_length.last().is_some_and(|&end| token.word < end);
                let fits = if token.word == WordId::UNKNOWN { may_be_unknown } else { !is_verb };
                // Before a comma, it is someone who is given an order.
                return fits && token.sense == Sense::Plain && text.get(next) != Some(&b',');
            }
            from = usize::from(token.span.end) + 1;
        }
        false
    }
}

/// The number that `tokens` start with, and how many of them it takes up.
pub(crate) fn read_number(text: &[u8], tokens: &[Token]) -> Option<(i32, usize)> {
    let (mut thousands, mut hundreds, mut rest, mut used) = (0, 0, 0, 0);
    let mut after_tens = false;
    for (index, token) in tokens.iter().enumerate() {
        match token.sense {
            Sense::Digits if index == 0 => return Some((read_digits(token.span.cut(text)), 1)),
            Sense::Number(number) if rest == 0 || (after_tens && (1..10).contains(&number)) => {
                rest += i32::from(number)
            }
            Sense::Hundred if hundreds == 0 => (hundreds, rest) = (rest.max(1) * 100, 0),
            Sense::Thousand if thousands == 0 => {
                (thousands, hundreds, rest) = ((hundreds + rest).max(1) * 1000, 0, 0)
            }
            Sense::And if rest == 0 && index > 0 && index == used => continue,
            _ => break,
        }
        (used, after_tens) = (index + 1, matches!(token.sense, Sense::Number(20..)));
    }
    (used > 0).then_some((thousands + hundreds + rest, used))
}

impl Words {
    #[inline]
    pub fn new() -> Self {
        Self {
            tokens: ArrayVec::new(),
            overflowed: false,
            has_joint: false,
            span: Span::default(),
            next: 0,
        }
    }

    /// Reads the command that starts at `from`.
    #[cfg_attr(not(small), inline(always))]
    pub fn read(&mut self, vocabulary: &Vocabulary, text: &[u8], from: usize) {
        self.tokens.clear();
        (self.overflowed, self.span, self.next) = (false, Span::new(from, text.len()), text.len());
        self.has_joint = false;
        let mut at = from;
        while at < text.len() {
            // Nearly every word is in small letters, and followed by one space.
            let (start, mut letters) = (at, 0);
            while SHORT_CUTS && let Some(&letter @ b'a'..=b'z') = text.get(at) {
                (at, letters) = (at + 1, letters << 8 | u64::from(letter));
            }
            let goes_on = if at > start && matches!(text.get(at), None | Some(b' ')) {
                let span = Span::new(start, at);
                let &(word, sense) = match vocabulary.look_up_short(letters) {
                    Some(entry) if at - start <= SHORT_WORD => entry,
                    _ => vocabulary.look_up(span.cut(text)),
                };
                at += 1;
                self.add(Token { word, sense, span })
            } else {
                let Some((token, next)) = vocabulary.odd_token(text, start) else { break };
                at = next;
                if token.is_letter_and_stop(text) && !self.tokens.is_empty() {
                    // After "go w.", an unknown word is more likely a mistyped verb.
                    let is_way =
                        self.tokens.len() == 1 && matches!(token.sense, Sense::Direction(_));
                    let after = usize::from(token.span.end) + 1;
                    at = if vocabulary.has_surname(text, after, !is_way) { after } else { at };
                }
                self.add_unusual(token)
            };
            if !goes_on {
                break;
            }
        }
        if self.has_joint {
            self.drop_trailing_joints();
        }
    }

    /// Gives false if the token ends the command.
    #[cfg_attr(not(small), inline(always))]
    fn add(&mut self, token: Token) -> bool {
        let is_grammar =
            matches!(token.sense, Sense::Filler | Sense::Then | Sense::And | Sense::Comma);
        (!is_grammar && self.tokens.try_push(token).is_ok()) || self.add_unusual(token)
    }

    #[cold]
    fn add_unusual(&mut self, token: Token) -> bool {
        match token.sense {
            Sense::Filler => {}
            Sense::Then => (self.span.end, self.next) = (token.span.start, token.span.end.into()),
            _ if token.is_joint() && self.tokens.is_empty() => {}
            _ => {
                self.has_joint |= token.is_joint();
                self.overflowed |= self.tokens.try_push(token).is_err();
            }
        }
        token.sense != Sense::Then
    }

    fn drop_trailing_joints(&mut self) {
        while self.tokens.last().is_some_and(Token::is_joint) {
            self.tokens.pop();
        }
    }

    /// Ends the command before the token at `index`, where another starts.
    pub fn end_before(&mut self, index: usize) {
        self.next = self.tokens.get(index).map_or(self.next, |token| token.span.start.into());
        self.tokens.truncate(index);
        self.drop_trailing_joints();
        self.span.end = self.tokens.last().map_or(self.span.start, |token| token.span.end);
        self.overflowed = false;
    }

    #[inline]
    pub fn all(&self) -> Span {
        Span::new(0, self.tokens.len())
    }

    /// Where a run of tokens lies in the line.
    pub fn typed(&self, phrase: Span) -> Span {
        let tokens = phrase.cut(&self.tokens);
        let ends = tokens.first().zip(tokens.last());
        ends.map_or(Span::default(), |(first, last)| Span {
            start: first.span.start,
            end: last.span.end,
        })
    }
}

impl Token {
    fn is_letter_and_stop(&self, text: &[u8]) -> bool {
        matches!(text.get(self.span.start.into()..), Some([b'a'..=b'z' | b'A'..=b'Z', b'.', ..]))
    }

    #[inline]
    pub fn is_joint(&self) -> bool {
        matches!(self.sense, Sense::And | Sense::Comma)
    }
}
