//! How text is cut into words. The compiler cuts names and patterns by the same rules.

use core::ops::Range;

use super::Sense;

/// The most words that one command can have, free text aside.
pub const MOST_WORDS: usize = 32;
/// The longest word that a world can know, in bytes.
pub const LONGEST_WORD: usize = 40;

/// Letters that are typed in two ways, whatever their case.
pub const VARIANT_LETTERS: [(char, char); 2] = [('’', '\''), ('ς', 'σ')];

/// How many bytes of space, or of quotation mark, `text` starts with.
#[inline]
fn blank(text: &[u8]) -> usize {
    match text {
        [..=b' ' | b'"', ..] => 1,
        [..0x80, ..] => 0,
        // No-break space and guillemets; then the typographic spaces, curly quotes and the BOM.
        [0xC2, 0xA0 | 0xAB | 0xBB, ..] => 2,
        [0xE2, 0x80, 0x80..=0x8B | 0x9C..=0x9E | 0xAF, ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}

#[inline]
const fn is_mark(byte: u8) -> bool {
    matches!(byte, b'.' | b',' | b'!' | b'?' | b';' | b'*')
}

/// "3.5" is one word, so that it is not obeyed as "3".
fn is_decimal_point(text: &[u8], at: usize) -> bool {
    matches!(text.get(at - 1..), Some([b'0'..=b'9', b'.' | b',', b'0'..=b'9', ..]))
}

/// The next word or punctuation mark, from `from` on. Names are cut by the same rule.
#[inline]
pub fn lexeme(text: &[u8], mut from: usize) -> Option<Range<usize>> {
    while let length @ 1.. = blank(text.get(from..)?) {
        from += length;
    }
    let mut end = from + 1;
    if !is_mark(*text.get(from)?) {
        while let Some(&byte) = text.get(end)
            && (byte.is_ascii_lowercase()
                || is_decimal_point(text, end)
                || (byte > b' ' && !is_mark(byte) && blank(text.get(end..)?) == 0))
        {
            end += 1;
        }
    }
    Some(from..end)
}

/// Each word and punctuation mark.
pub(crate) fn words_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    core::iter::from_fn(move || {
        let range = lexeme(text, at)?;
        at = range.end;
        text.get(range)
    })
}

/// The next word from `from` on. Anything but a letter, a digit or `_` parts two words.
pub fn keyword(text: &[u8], mut from: usize) -> Option<Range<usize>> {
    let gap = |at: usize| match text.get(at..) {
        Some([b'0'..=b'9' | b'A'..=b'Z' | b'_' | b'a'..=b'z', ..]) => 0,
        // Latin-1's signs; then the typographic spaces, dashes and quotes, and the BOM.
        Some([0xC2, _, ..]) => 2,
        Some([0xE2, 0x80 | 0x81, _, ..] | [0xEF, 0xBB, 0xBF, ..]) => 3,
        Some([0x80..=0xFF, ..]) => 0,
        _ => 1,
    };
    while from < text.len() && gap(from) > 0 {
        from += gap(from);
    }
    let end = (from..=text.len()).find(|&at| gap(at) > 0)?;
    (from < end).then_some(from..end)
}

/// What a word means if it is a number in digits.
pub fn numeric_sense(typed: &[u8]) -> Sense {
    let unsigned = typed.trim_prefix(b"-");
    let digits = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match unsigned.get(digits..) {
        _ if digits == 0 => Sense::Plain,
        Some(b"") => Sense::Digits,
        Some(b"st" | b"nd" | b"rd" | b"th") => {
            Sense::Ordinal(read_digits(typed).clamp(0, 255) as u8)
        }
        _ => Sense::Plain,
    }
}

/// A number that is too large becomes the largest there is.
pub(crate) fn read_digits(typed: &[u8]) -> i32 {
    let sign = if typed.first() == Some(&b'-') { -1 } else { 1 };
    let digits = typed.iter().filter(|byte| byte.is_ascii_digit());
    digits.fold(0_i32, |sum, &digit| {
        sum.saturating_mul(10).saturating_add(sign * i32::from(digit - b'0'))
    })
}
