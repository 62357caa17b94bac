//! Worlds whose code outgrows a byte of operand, or two.

use talekiln_tests::{Session, compile};

const FRAME: &str = "[game]\ntitle = 'Large'\nstart = 'hall'\n[room.hall]\nname = 'Hall'\n";

#[test]
fn a_branch_or_a_loop_can_be_of_any_length() {
    for length in [200, 250, 256, 65_500, 65_536, 200_000] {
        let text = "x".repeat(length);
        let rule = format!(
            "[[rule]]\ninstead = 'jump'\ndo = '''for n in 0..3 {{
               if n == 1 {{ print(\"{text}\"); }} else {{ print(\"{{n}}\"); }} }}'''"
        );
        let mut session = Session::new(compile(&format!("{FRAME}{rule}")));
        assert!(session.play("jump") == format!("0{text}2\n"), "{length}");
    }
}

#[test]
fn far_variables_kinds_and_numbers_are_told_apart() {
    let tables = (0..300).map(|n| {
        format!(
            "[kind.k{n}]\n[thing.t{n}]\nname = 't{n}'\nin = 'hall'\nkind = 'k{n}'\nvars.v{n} = {}\n\
             [[rule]]\ninstead = 'push *'\nwhen = 'A.is(k{n})'\nsay = '{{t{n}.v{n} - {n}000}}'\n",
            n * 1001
        )
    });
    let mut session = Session::new(compile(&(FRAME.to_owned() + &tables.collect::<String>())));
    for n in [0, 1, 232, 233, 255, 256, 299] {
        assert_eq!(session.play(format!("push t{n}")), format!("{n}\n"));
    }
}
