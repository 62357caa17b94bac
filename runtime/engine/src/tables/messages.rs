//! What the engine itself has to say. The words are the world's.

use super::Extras;

macro_rules! messages {
    ($($variant:ident = $name:literal $($letter:ident)*,)*) => {
        /// A text that the engine prints.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Message {
            $($variant,)*
        }

        impl Message {
            /// Each message with its name and the slots that it is given: things `A` and `B`,
            /// then a number `N` or typed text `T`.
            pub const ALL: &[(Self, &str, &str)] =
                &[$((Self::$variant, $name, concat!($(stringify!($letter)),*)),)*];
        }
    };
}

messages! {
    Opening = "opening",
    Arrival = "arrival" A,
    LightGained = "light_gained",
    LightLost = "light_lost",
    Recap = "recap",
    Ending = "ending",
    GameOver = "game_over",
    StatusPlace = "status_place",
    StatusProgress = "status_progress",
    More = "more",
    TooDeep = "too_deep",

    The = "the",
    Yourself = "yourself",
    Comma = "comma",
    And = "and",
    Nothing = "nothing",
    Endless = "endless" A,
    ContentsHere = "contents_here" A N,
    ContentsOf = "contents_of" A N,

    EmptyLine = "empty_line",
    LineTooLong = "line_too_long" N,
    TooManyWords = "too_many_words" N,
    UnknownVerb = "unknown_verb" T,
    ExtraWords = "extra_words" T,
    Unfinished = "unfinished" T,
    NotHere = "not_here" T,
    UnknownPlace = "unknown_place" T,
    UnknownThing = "unknown_thing" T,
    NotANumber = "not_a_number" T,
    NotADirection = "not_a_direction" T,
    PronounUnset = "pronoun_unset" T,
    PronounGone = "pronoun_gone" A,
    Which = "which" A N,
    Vague = "vague" T,
    AskThing = "ask_thing" T,
    AskWhere = "ask_where" T,
    AskNumber = "ask_number" T,
    Guess = "guess" A,
    NoSuchChoice = "no_such_choice" T,
    NoneAtAll = "none_at_all" T,
    OnlyOne = "only_one" T,
    NotAll = "not_all" T,
    NothingSuits = "nothing_suits" T,
    Label = "label" A,
    TooScattered = "too_scattered" A,
    Corrected = "corrected" T,
    WontObey = "wont_obey" A,

    FollowPath = "follow_path" A,
    Composite = "composite",
    TriggerAlone = "trigger_alone" T,
    Extraneous = "extraneous" T,
    Impossible = "impossible",
    Ambiguous = "ambiguous",

    Welcome = "welcome",
    BadName = "bad_name" N,
    WorldFull = "world_full" N,
    Someone = "someone",
    MissedMail = "missed_mail",

    Numbered = "numbered" N,
    NoSuchInput = "no_such_input" N,
    WrongParameters = "wrong_parameters",

    DefaultSave = "default_save",
    SaveName = "save_name" N T,
    NotCarried = "not_carried" T,
    LeavingSave = "leaving_save",
    SavedOnLeaving = "saved_on_leaving",
    LostOnLeaving = "lost_on_leaving",
    LeftUnfinished = "left_unfinished",
}

impl Message {
    /// A world with none of these never says it. No extra at all means that any world might.
    pub const fn needs(self) -> Extras {
        use Message::*;
        match self {
            FollowPath | Composite | TriggerAlone | Extraneous | Impossible | Ambiguous => {
                Extras::KEYWORDS
            }
            Welcome | BadName | WorldFull | Someone | MissedMail => Extras::COMPANY,
            Numbered => Extras::MENUS,
            NoSuchInput | WrongParameters => Extras::SCENES,
            Which | AskThing | AskWhere | AskNumber => Extras::QUESTIONS,
            OnlyOne | NotAll | NothingSuits | Label => Extras::LISTS,
            Endless | TooScattered => Extras::PILES,
            Corrected => Extras::TYPOS,
            Arrival | LightGained | LightLost | Recap | ContentsHere | ContentsOf => Extras::ROOMS,
            _ => Extras::empty(),
        }
    }
}
