//! Random worlds and commands, checked against a naive model. The seeds are fixed.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use talekiln::tables::{Light, Traits};
use talekiln::{Flags, ObjectId};
use talekiln_tests::{Session, compile};

const NAMES: [&str; 5] = ["apple", "box", "cup", "drum", "egg"];
const ROOMS: [&str; 3] = ["hall", "yard", "cellar"];
const SORTS: [&str; 16] = [
    "",
    "is = ['container']",
    "is = ['container', 'openable']",
    "is = ['container', 'open', 'transparent']",
    "is = ['enterable', 'open']",
    "is = ['enterable']\npasses = ['sight']",
    "is = ['vehicle']",
    "is = ['surface', 'enterable']",
    "is = ['obedient']",
    "is = ['container']\ncount = 2",
    "is = ['light', 'on']",
    "is = ['wearable']\nweight = 4",
    "is = ['fixed']",
    "count = 9",
    "is = ['switchable', 'light']\ncount = 3",
    "brightness = 'glow'",
];
const HOLDERS: std::ops::Range<usize> = 1..10;
const COMMANDS: [&str; 22] = [
    "take A",
    "take all",
    "take 2 As",
    "drop A",
    "drop all",
    "drop As",
    "put A in B",
    "put A on B",
    "put all in B",
    "open A",
    "close A",
    "enter A",
    "exit",
    "e",
    "w",
    "d",
    "u",
    "turn on A",
    "give A to B",
    "A, take B",
    "push A",
    "wear A",
];

#[derive(Clone, Debug)]
struct Thing {
    id: usize,
    name: usize,
    sort: usize,
    place: String,
}

fn things() -> impl Strategy<Value = Vec<Thing>> {
    prop::collection::vec((0..NAMES.len(), 0..SORTS.len(), 0..16_usize), 3..14).prop_map(|picks| {
        let things = picks.iter().enumerate().map(|(id, &(name, sort, place))| {
            let holds = place < id && HOLDERS.contains(&picks[place].1);
            let place = if holds {
                format!("t{place}")
            } else {
                ["hall", "hall", "player", "yard", "cellar"][place % 5].to_owned()
            };
            Thing { id, name, sort, place }
        });
        things.collect()
    })
}

fn commands() -> impl Strategy<Value = Vec<String>> {
    let command = (
        prop::sample::select(&COMMANDS[..]),
        prop::sample::select(&NAMES[..]),
        prop::sample::select(&NAMES[..]),
    );
    prop::collection::vec(
        command.prop_map(|(command, one, other)| {
            command.replace('A', one).replace('B', other).replace("boxs", "boxes")
        }),
        1..40,
    )
}

fn world(things: &[Thing], more: &str) -> String {
    let things = things.iter().map(|thing| {
        format!(
            "[thing.t{}]\nname = '{}'\nkind = 'thing'\nin = '{}'\n{}\n",
            thing.id, NAMES[thing.name], thing.place, SORTS[thing.sort]
        )
    });
    format!(
        "{more}\n[game]\ntitle = 'Random'\nstart = 'hall'\n[player]\ncapacity = 9\n[kind.thing]\nvars.pushes = 0\n\
         [room.hall]\nname = 'Hall'\nexits = {{ east = 'yard', down = 'cellar' }}\n\
         [room.yard]\nname = 'Yard'\nexits.west = 'hall'\n\
         [room.cellar]\nname = 'Cellar'\ndark = true\nexits.up = 'hall'\n{}\
         [[rule]]\ninstead = 'push A:thing'\n\
         do = 'A.pushes += 1; for other in thing {{ if chance(1, 3) {{ other.move_to(A); A.move_to(other); }} }}'\n",
        things.collect::<String>()
    )
}

fn chain(session: &mut Session, object: ObjectId) -> Vec<ObjectId> {
    let (limit, mut game) = (session.world.objects.len() + 1, session.game());
    let chain: Vec<_> = std::iter::successors(Some(object), |&inner| {
        Some(game.holder(inner)).filter(|holder| holder.is_some())
    })
    .take(limit)
    .collect();
    assert!(chain.len() < limit, "a ring");
    chain
}

/// Whether nothing on the path between the player and the object stops a sense.
fn passes(session: &mut Session, object: ObjectId, sense: Traits) -> bool {
    let (own, other) = (chain(session, ObjectId::PLAYER), chain(session, object));
    let Some(&meeting) = own.iter().find(|holder| other.contains(holder)) else { return false };
    let walls = [own, other].map(|chain| {
        chain.into_iter().take_while(|&holder| holder != meeting).skip(1).collect::<Vec<_>>()
    });
    walls.concat().into_iter().all(|wall| {
        session.world.objects[wall.index()].traits.contains(sense)
            || session.game().flags(wall).contains(Flags::OPEN)
    })
}

fn shine(session: &mut Session, object: ObjectId) -> Light {
    let (facts, flags) = (session.world.objects[object.index()], session.game().flags(object));
    let is_on = flags.contains(Flags::LIGHT)
        && (flags.contains(Flags::ON) || !facts.traits.contains(Traits::SWITCHABLE));
    if is_on { session.world.details[usize::from(facts.detail)].brightness } else { Light::None }
}

fn totals(session: &mut Session, things: &[Thing]) -> Vec<i32> {
    let rooms = ROOMS.map(|room| session.id(room));
    let ids: Vec<_> = things.iter().map(|thing| session.id(&format!("t{}", thing.id))).collect();
    ids.into_iter()
        .map(|thing| rooms.iter().map(|&room| session.game().count(room, thing)).sum())
        .collect()
}

fn assert_sound(session: &mut Session) {
    let objects: Vec<_> = session.world.object_ids().collect();
    let daylight = ["hall", "yard"].map(|room| session.id(room));
    let in_sight: Vec<_> = objects
        .iter()
        .copied()
        .filter(|&object| passes(session, object, Traits::PASSES_SIGHT))
        .collect();
    let lit = in_sight
        .iter()
        .any(|&object| daylight.contains(&object) || shine(session, object) >= Light::Dim);
    for &object in &objects {
        let inside: Vec<_> = objects
            .iter()
            .copied()
            .filter(|&other| session.game().holder(other) == object)
            .collect();
        assert_eq!(session.game().contents(object).collect::<Vec<_>>(), inside);
        let seen = in_sight.contains(&object) && (lit || shine(session, object) > Light::None);
        assert_eq!(session.game().sees(ObjectId::PLAYER, object), seen, "sight of {object:?}");
        assert_eq!(
            session.game().reaches(ObjectId::PLAYER, object),
            passes(session, object, Traits::PASSES_REACH),
            "reach of {object:?}"
        );
        let is_thing = object != ObjectId::PLAYER
            && !session.world.objects[object.index()].traits.contains(Traits::ROOM);
        assert_eq!(
            session.game().visible(ObjectId::PLAYER).any(|other| other == object),
            seen && is_thing
        );
    }
}

/// After every action, and so while scope is cached, the game says what the player sees.
const TELL_SIGHT: &str = "[[rule]]\nevery = 1\ndo = 'print(\"<\"); for it in player.visible() { print(\"*\"); } say(\">\");'";

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_tree_stays_sound_counts_are_kept_and_scope_is_right(things in things(), commands in commands()) {
        let mut session = Session::new(compile(&world(&things, TELL_SIGHT)));
        let start = totals(&mut session, &things);
        for command in commands {
            let told = session.play(command).rsplit_once('<').map(|(_, stars)| stars.matches('*').count());
            assert_sound(&mut session);
            prop_assert_eq!(&totals(&mut session, &things), &start);
            prop_assert!(told.is_none_or(|told| told == session.game().visible(ObjectId::PLAYER).count()));
        }
    }

    #[test]
    fn undo_takes_back_each_turn_exactly(things in things(), commands in commands()) {
        let mut session = Session::new(compile(&world(&things, "")));
        let mut stories = vec![];
        for command in commands {
            let (before, turns) = (session.story(), session.game().turns());
            session.play(command);
            if session.game().turns() > turns { stories.push(before) } else { prop_assert_eq!(session.story(), before) }
        }
        while let Some(story) = stories.pop() {
            session.play("undo");
            prop_assert_eq!(session.story(), story);
        }
        assert_sound(&mut session);
    }

    /// Decoys come first and make a mess before they refuse, so each is tried and rolled back.
    #[test]
    fn an_attempt_that_is_passed_over_leaves_no_trace(things in things(), commands in commands()) {
        let decoys = |mess: &str| {
            let decoys = NAMES.map(|name| format!("[thing.{name}]\nname = '{name}'\nkind = 'decoy'\nin = ['hall', 'yard']\n"));
            format!("[kind.decoy]\n{}[[rule]]\nbefore = 'push A:decoy'\nrefuse = 'Decoy.'\ndo = '{mess}'", decoys.concat())
        };
        let mess = "for it in thing { it.pushes += random(1, 9); it.move_to(cellar); } player.move_to(cellar); lose();";
        let [mut messy, mut clean] = [mess, ""].map(|mess| Session::new(compile(&world(&things, &decoys(mess)))));
        for command in commands.iter().flat_map(|command| [command.clone(), format!("push {}", command.rsplit(' ').next().unwrap())]) {
            if !clean.clone().play(&command).contains("Decoy.") {
                prop_assert_eq!(messy.play(&command), clean.play(&command));
                prop_assert_eq!(messy.story(), clean.story());
            }
        }
    }

    #[test]
    fn a_save_outlasts_edits(
        (things, shuffled) in things().prop_flat_map(|things| (Just(things.clone()), Just(things).prop_shuffle())),
        commands in commands(),
        removed in 0..14_usize,
    ) {
        let mut old = Session::new(compile(&world(&things, "")));
        commands.iter().for_each(|command| _ = old.play(command));
        let gone = format!("t{removed}");
        let mut kept: Vec<_> = shuffled.into_iter().filter(|thing| thing.id != removed).collect();
        kept.iter_mut().filter(|thing| thing.place == gone).for_each(|thing| thing.place = "hall".to_owned());
        let additions = "[vars]\nfresh = 5\n[room.attic]\nname = 'Attic'\n[thing.novelty]\nname = 'novelty'\nin = 'attic'";
        let mut new = Session::new(compile(&world(&kept, additions).replace("'Hall'", "'Great Hall'")));
        new.host.saves.insert(b"game".to_vec(), old.story());
        let reply = new.play("restore").to_owned();

        assert_sound(&mut new);
        prop_assert_eq!(reply.contains(&format!("\"{gone}\"")), removed < things.len());
        prop_assert_eq!(totals(&mut new, &kept), totals(&mut old, &kept));
        let (novelty, fresh) = (new.id("novelty"), new.world.find_var("fresh").unwrap().var);
        prop_assert_eq!((new.game().holder(novelty), new.game().var(fresh)), (new.id("attic"), 5));
        for id in kept.iter().map(|thing| format!("t{}", thing.id)).chain(["player".to_owned()]) {
            let [before, after] = [&mut old, &mut new].map(|session| {
                let (world, object) = (session.world, session.id(&id));
                let pushes = world.find_var(format!("{id}.pushes")).map(|saved| session.game().var(saved.var));
                (world.id_of(session.game().holder(object)), session.game().flags(object), pushes)
            });
            prop_assert!(before == after || (before.0 == gone.as_bytes() && reply.contains(&format!("\"{id}\""))), "{id}: {before:?} {after:?}");
        }
    }

    #[test]
    fn no_line_upsets_the_engine(things in things(), lines in prop::collection::vec(line(), 1..60)) {
        let mut session = Session::new(compile(&world(&things, "")));
        for line in lines {
            prop_assert!(session.play(&line).ends_with('\n') || session.reply.is_empty());
        }
        assert_sound(&mut session);
    }
}

/// Words of the grammar in any order, and now and then any bytes at all.
fn line() -> impl Strategy<Value = Vec<u8>> {
    let words = "take put give ask say go to in from all but and , . then it them her g oops undo save restore tell 2 one second apple apples box cpu é - * \" n e me";
    let sentence =
        prop::collection::vec(prop::sample::select(words.split(' ').collect::<Vec<_>>()), 0..7)
            .prop_map(|words| words.join(" ").into_bytes());
    prop_oneof![9 => sentence, 1 => prop::collection::vec(any::<u8>(), 0..300)]
}

#[test]
fn thousands_of_twins_in_both_slots_get_an_answer() {
    let hall = |id| Thing { id, name: 0, sort: 0, place: "hall".to_owned() };
    let mut session = Session::new(compile(&world(&(0..3000).map(hall).collect::<Vec<_>>(), "")));
    assert!(session.play("tie apple to apple").contains("no way to fasten"));
}
