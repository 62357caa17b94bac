//! A program's way in, on each target.

/// Writes a game's `main`.
///
/// With `world!`'s arguments, it is an ordinary program. With none, it takes the world from
/// `talekiln::build_game`, and is also the tiny program, the firmware or the page's module.
#[macro_export]
macro_rules! main {
    () => {
        static WORLD: $crate::World = include!(concat!(env!("TALEKILN_OUT"), "/world.rs"));
        #[cfg(bare)]
        $crate::bare_main!(WORLD, include!(concat!(env!("TALEKILN_OUT"), "/seed.rs")));
        #[cfg(not(bare))]
        $crate::hosted_main!(WORLD, include!(concat!(env!("TALEKILN_OUT"), "/seed.rs")));
    };
    ($($arguments:tt)+) => {
        $crate::game!($($arguments)+);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! hosted_main {
    ($world:path, $seed:expr $(, unrolled $blocks:tt)?) => {
        fn main() -> ::std::process::ExitCode {
            let mut memory = ::std::vec![0; $world.memory()];
            // Compiling the engine anew would slow every edit.
            #[cfg(debug_assertions)]
            return $crate::start::main_for_any(&$world, &mut memory, $seed);
            #[cfg(not(debug_assertions))]
            {
                $crate::baked!(Baked = $world $(, unrolled $blocks)?);
                $crate::start::main(Baked, &mut memory, $seed)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! bare_main {
    ($world:path, $seed:expr) => {
        $crate::baked!(Baked = $world);

        ::core::cfg_select! {
            target_os = "none" => {
                #[$crate::board::chips::entry]
                fn main() -> ! {
                    $crate::board::chips::board($seed).play(Baked, &mut [0; $world.memory()]);
                    $crate::board::chips::reset()
                }

                #[panic_handler]
                fn talekiln_panic(_: &::core::panic::PanicInfo) -> ! {
                    $crate::board::chips::reset()
                }
            }
            target_family = "wasm" => {
                #[unsafe(no_mangle)]
                extern "C" fn answer(memory: &mut [u16; $world.memory()], request: u32, text: &$crate::module::Text, value: u32) -> u32 {
                    let seed: Option<u32> = $seed;
                    $crate::module::answer(Baked, memory, request, text, seed.filter(|_| request == 0).unwrap_or(value))
                }

                #[unsafe(no_mangle)]
                extern "C" fn cells() -> usize {
                    $world.memory()
                }

                #[unsafe(link_section = "talekiln")]
                #[used]
                static ABOUT: [u8; include_bytes!(concat!(env!("TALEKILN_OUT"), "/about.txt")).len()] =
                    *include_bytes!(concat!(env!("TALEKILN_OUT"), "/about.txt"));

                #[panic_handler]
                fn talekiln_panic(_: &::core::panic::PanicInfo) -> ! {
                    ::core::arch::wasm32::unreachable()
                }
            }
            all(panic = "abort", not(debug_assertions)) => {
                #[unsafe(no_mangle)]
                extern "C" fn talekiln_main(stack: $crate::start::Stack) -> u32 {
                    $crate::start::main(stack, Baked, &mut [0; $world.memory()], $seed).into()
                }

                #[panic_handler]
                fn talekiln_panic(_: &::core::panic::PanicInfo) -> ! {
                    $crate::start::abort()
                }
            }
            _ => {
                compile_error!("a release build needs `panic = \"abort\"` and `lto = true` in its profile");
            }
        }
    };
}
