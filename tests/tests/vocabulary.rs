//! Every word that a seasoned player might try gets a sensible reply.

use talekiln_tests::{Session, compile};

const WORLD: &str = r#"
[game]
title = "Words"
start = "hall"
[room.hall]
name = "Hall"
[thing.cufflinks]
name = "cufflinks"
in = "hall"
is = ["plural"]
[thing.crate]
name = "crate"
in = "hall"
[thing.man]
name = "man"
in = "hall"
is = ["person"]
"#;

/// `X` is a thing, and `Y` another.
const COMMANDS: &str = "\
look|l|examine X|x X|look at X|x me|inventory|inv|i|n|s|e|w|ne|nw|se|sw|u|d|in|out|north|go southwest|\
take X|get X|pick up X|pick X up|take all|drop X|put down X|open X|close X|shut X|read X|wait|z|again|g|\
undo|save|restore|restart|put X in Y|put X into Y|put X inside Y|put X on Y|put X onto Y|insert X in Y|\
drop X in Y|drop X on Y|take X from Y|remove X from Y|take X off Y|search X|look in X|look under X|\
look behind X|look through X|look north|lock X|unlock X|lock X with Y|unlock X with Y|open X with Y|\
wear X|don X|put on X|remove X|doff X|take off X|turn on X|turn X on|switch off X|switch X off|\
set X to 5|push X|press X|move X|shift X|pull X|drag X|turn X|rotate X|twist X|push X north|enter X|\
get in X|get on X|go through X|exit|leave|get out|get off X|climb X|sit|sit on X|lie down|lie on X|stand|\
stand on X|listen|listen to X|smell|smell X|touch X|feel X|taste X|eat X|drink X|sip X|swallow X|\
talk to X|talk to man|ask X about rain|ask man about rain|tell man about rain|ask man for X|\
give X to man|show X to man|give man X|give Y to X|say boo|hello|man, jump|X, jump|consult X about rain|\
look up rain in X|attack X|hit X|break X|smash X|kill X|kick X|throw X at Y|cut X|burn X|light X|rub X|\
clean X|tie X to Y|attach X to Y|fill X|empty X|pour X|dig|squeeze X|swing X|wave|wave X|buy X|jump|sing|\
dance|sleep|wake|wake X|think|pray|swim|shout|kiss X|hug X|yes|no|sorry|score|full score|notify|verbose|\
brief|superbrief|version|pronouns|script on|transcript off|oops x|o x|exits|go to hall|go back|find X|\
use X|about|credits|hint|topics|help|* a note";

#[test]
fn every_word_is_understood_and_agrees_with_a_plural() {
    let start = Session::new(compile(WORLD));
    for command in COMMANDS.split('|') {
        let command = command.replace('X', "cufflinks").replace('Y', "crate");
        let reply = start.clone().play(&command).to_owned();
        let misunderstood = [
            "I don't know",
            "I don't understand",
            "I need",
            "I read",
            "I expected",
            "can't see any",
            "do you want",
        ];
        let disagrees = [
            "cufflinks is ",
            "cufflinks has ",
            "cufflinks does ",
            "a cufflinks",
            "They is ",
            "itself",
        ];
        let is_wrong = misunderstood.iter().chain(&disagrees).any(|phrase| reply.contains(phrase));
        let has_singular_verb = ["offers", "needs", "keeps", "pays"]
            .iter()
            .any(|verb| reply.contains(&format!("cufflinks {verb}")));
        let is_tidy = reply.ends_with('\n')
            && !reply.contains("  ")
            && !reply.contains(" .")
            && !reply.contains(" \n");
        assert!(!is_wrong && !has_singular_verb && is_tidy, "> {command}\n{reply}");
    }
}
