//! The cases in `tests/cases`.

macro_rules! cases {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            talekiln_tests::cases::run(include_str!(concat!("../cases/", stringify!($name), ".cases")));
        }
    )*};
}

cases!(scope twins parser verbs rules text people scenes keywords company);
