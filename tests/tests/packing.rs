//! Packed text.

use talekiln_compiler::{Recipe, load_text};
use talekiln_tests::Session;
use talekiln_tests::programs::root;

fn world(texts: &[String], is_packed: bool) -> Session {
    let rooms: String = texts
        .iter()
        .enumerate()
        .map(|(nth, text)| {
            format!(
                "[room.r{nth}]\nname = 'R'\ntext = '''{text} '''\nexits.up = 'r{}'\n",
                (nth + 1) % texts.len()
            )
        })
        .collect();
    let recipe = if is_packed { Recipe::new("w.toml").packed() } else { Recipe::new("w.toml") };
    Session::new(
        load_text(recipe, &format!("[game]\ntitle = 'T'\nstart = 'r0'\n{rooms}")).unwrap().output,
    )
}

fn assert_reads_the_same(texts: &[String]) {
    let tour = "> up\n".repeat(texts.len());
    assert_eq!(world(texts, true).replay(&tour), world(texts, false).replay(&tour));
}

#[test]
fn fifty_kilobytes_of_english_pack_to_55_percent_with_their_tables() {
    let mut pages: Vec<_> = root()
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|page| page.unwrap().path())
        .filter(|page| page.extension().unwrap() == "md")
        .collect();
    pages.sort();
    let manual: String = pages.iter().map(|page| std::fs::read_to_string(page).unwrap()).collect();
    let words: Vec<_> = manual
        .split_whitespace()
        .map(|word| word.replace(['`', '|', '*', '{', '}', '\'', '"'], ""))
        .filter(|word| word.contains(char::is_alphabetic))
        .collect();
    let mut plain = 0;
    let texts: Vec<_> = words
        .chunks(45)
        .map(|words| words.join(" "))
        .take_while(|text| {
            plain += text.len();
            plain < 50_000
        })
        .collect();
    let size = |texts: &[String]| {
        let world = world(texts, true).world;
        world.code.len() + world.packing.symbols.len() + size_of_val(world.packing.counts)
    };
    let packed = size(&texts) - size(&vec![String::new(); texts.len()]);
    println!("{packed} bytes for {}", texts.concat().len());
    assert!(plain >= 50_000 && packed * 100 <= 55 * texts.concat().len(), "{packed} of {plain}");
    assert_reads_the_same(&texts);
}

#[test]
fn any_text_comes_back() {
    let rare: String = ('\u{4E00}'..'\u{4F00}').chain('\u{1F600}'..'\u{1F640}').collect();
    let texts = [
        "a".repeat(3000),
        "ab".repeat(999) + "c",
        "“Ёлка” — café. ".repeat(99),
        rare,
        "{The player} x".to_owned(),
        "!".to_owned(),
    ];
    assert_reads_the_same(&texts);
}
