//! What the compiler works out about English names. An author can always state it instead.

use std::ops::Range;

use talekiln_engine::tables::{VARIANT_LETTERS, keyword, lexeme};

const IRREGULAR_PLURALS: [(&str, &str); 18] = [
    ("calf", "calves"),
    ("child", "children"),
    ("deer", "deer"),
    ("die", "dice"),
    ("dwarf", "dwarves"),
    ("elf", "elves"),
    ("fish", "fish"),
    ("foot", "feet"),
    ("goose", "geese"),
    ("hero", "heroes"),
    ("human", "humans"),
    ("mouse", "mice"),
    ("ox", "oxen"),
    ("person", "people"),
    ("sheep", "sheep"),
    ("talisman", "talismans"),
    ("tooth", "teeth"),
    ("wolf", "wolves"),
];

const PLURAL_ENDINGS: [(&str, &str); 15] = [
    ("man", "men"),
    ("knife", "knives"),
    ("wife", "wives"),
    ("leaf", "leaves"),
    ("loaf", "loaves"),
    ("half", "halves"),
    ("shelf", "shelves"),
    ("thief", "thieves"),
    ("scarf", "scarves"),
    ("ato", "atoes"),
    ("ch", "ches"),
    ("sh", "shes"),
    ("s", "ses"),
    ("x", "xes"),
    ("z", "zes"),
];

/// A word as the parser will see it: in lower case, letter by letter, with straight apostrophes.
pub fn fold(word: &str) -> String {
    if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        word.chars().map(fold_letter).collect()
    }
}

pub fn fold_letter(letter: char) -> char {
    let variant = VARIANT_LETTERS.iter().find(|pair| pair.0 == letter);
    variant.map(|pair| pair.1).or(letter.to_lowercase().next()).unwrap_or(letter)
}

/// The words and marks of a text, cut and folded as the parser would.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    lexemes(text).map(fold)
}

/// The same, as they are written.
pub fn lexemes(text: &str) -> impl Iterator<Item = &str> {
    cut(text, lexeme)
}

pub fn is_mark(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_punctuation())
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The same for a keyword command, where all punctuation only parts words.
pub fn keywords(text: &str) -> Vec<String> {
    cut(text, keyword).map(fold).collect()
}

fn cut(text: &str, next: fn(&[u8], usize) -> Option<Range<usize>>) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let range = next(text.as_bytes(), at)?;
        at = range.end;
        Some(&text[range])
    })
}

/// Splits off an article that the author wrote as part of a name.
pub fn written_article(name: &str) -> Option<(&str, &str)> {
    name.split_once(' ').filter(|(first, _)| ["a", "an", "some", "the"].contains(first))
}

pub fn indefinite_article(name: &str) -> &'static str {
    let name = fold(name);
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let vowel = name.starts_with(|letter| "aeiouàáâäæèéêëìíîïòóôöøœùúûü8".contains(letter));
    let sounds_consonant =
        starts(&["eu", "ewe", "one", "once", "uku", "uni", "ura", "use", "usu", "ute"])
            && !starts(&["unid", "unim", "unin"]);
    if (vowel && !sounds_consonant) || starts(&["heir", "honest", "hono", "hour", "x-"]) {
        "an"
    } else {
        "a"
    }
}

/// Splits a name after its main noun: "bag" and " of gold".
pub fn split_head<'a>(name: &'a str, links: &[String]) -> (&'a str, &'a str) {
    let spaces = || (0..name.len()).filter(|&at| name.as_bytes()[at] == b' ');
    let is_link =
        |&(at, next): &(usize, usize)| links.iter().any(|link| *link == name[at + 1..next]);
    name.split_at(spaces().zip(spaces().skip(1)).find(is_link).map_or(name.len(), |link| link.0))
}

/// For one-line scenery, which has nowhere to say so.
pub fn looks_plural(name: &str, links: &[String]) -> bool {
    let (head, _) = split_head(name, links);
    let noun = head.rsplit(' ').next().unwrap_or(head);
    let regular = noun.ends_with('s')
        && !["ss", "us", "is", "as", "'s", "lens"].iter().any(|ending| noun.ends_with(ending));
    regular || IRREGULAR_PLURALS.iter().any(|&(one, many)| noun == many && one != many)
}

pub fn plural(name: &str, links: &[String]) -> String {
    let (head, tail) = split_head(name, links);
    let (before, noun) = head.split_at(head.rfind(' ').map_or(0, |at| at + 1));
    let irregular = IRREGULAR_PLURALS.iter().find(|pair| pair.0 == noun);
    let (old, new) =
        match irregular.or_else(|| PLURAL_ENDINGS.iter().find(|pair| noun.ends_with(pair.0))) {
            Some(&pair) => pair,
            None if noun
                .strip_suffix('y')
                .is_some_and(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) =>
            {
                ("y", "ies")
            }
            None => ("", "s"),
        };
    [before, &noun[..noun.len() - old.len()], new, tail].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals() {
        let links = ["of".to_owned()];
        for (one, many) in [
            ("red apple", "red apples"),
            ("box of matches", "boxes of matches"),
            ("ruby", "rubies"),
            ("key", "keys"),
            ("ferryman", "ferrymen"),
            ("talisman", "talismans"),
            ("bread knife", "bread knives"),
            ("white mouse", "white mice"),
        ] {
            assert_eq!(plural(one, &links), many);
        }
    }

    #[test]
    fn articles_follow_the_sound() {
        for name in ["apple", "Éclair", "hourglass", "unidentified object", "umbrella"] {
            assert_eq!(indefinite_article(name), "an", "{name}");
        }
        for name in ["unicorn", "one-eyed cat", "ewer", "hat"] {
            assert_eq!(indefinite_article(name), "a", "{name}");
        }
    }
}
