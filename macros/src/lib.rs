//! The `world!` macro: a few lines over the compiler.

use std::path::PathBuf;

use proc_macro::TokenStream;
use quote::quote_spanned;
use syn::parse::{ParseStream, Parser};
use syn::{Ident, LitInt, LitStr, Token};
use talekiln_compiler::{Compiled, Recipe, Report};

/// Bakes a world into a constant `talekiln::World`. The path starts from the crate's folder.
///
/// After it may come `actions = "FILE"` for a STAG game, `players = N` for a shared world, and
/// `packed = true` where size matters most.
#[proc_macro]
pub fn world(input: TokenStream) -> TokenStream {
    expand(input, talekiln_compiler::bake)
}

/// The whole program that `talekiln::main!` makes of the same arguments.
#[doc(hidden)]
#[proc_macro]
pub fn game(input: TokenStream) -> TokenStream {
    expand(input, talekiln_compiler::bake_main)
}

fn expand(input: TokenStream, bake: fn(Recipe) -> Result<Compiled<String>, Report>) -> TokenStream {
    let (file, recipe) = match arguments.parse(input) {
        Ok(read) => read,
        Err(error) => return error.into_compile_error().into(),
    };
    // Only proc-macro2's own tokens know their place in a rule's text.
    proc_macro2::fallback::force();
    let baked = bake(recipe);
    proc_macro2::fallback::unforce();
    match baked {
        Ok(baked) => {
            // Stable Rust gives a macro no way to warn, but cargo shows what it prints.
            baked.warnings.render(false).for_each(|warning| eprintln!("{warning}\n"));
            baked.output.parse().expect("the compiler writes valid Rust")
        }
        Err(report) => {
            let message = format!("the world has errors\n\n{report}\n");
            quote_spanned!(file.span() => ::core::compile_error! { #message }).into()
        }
    }
}

fn arguments(input: ParseStream) -> syn::Result<(LitStr, Recipe)> {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").map_or_default(PathBuf::from);
    let file: LitStr = input.parse()?;
    let mut recipe = Recipe::new(folder.join(file.value()));
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        let (key, _): (Ident, Token![=]) = (input.parse()?, input.parse()?);
        recipe = match key.to_string().as_str() {
            "actions" => recipe.actions(folder.join(input.parse::<LitStr>()?.value())),
            "packed" if input.parse::<syn::LitBool>()?.value => recipe.packed(),
            "packed" => recipe,
            "players" => recipe.players(input.parse::<LitInt>()?.base10_parse()?),
            _ => {
                return Err(syn::Error::new(
                    key.span(),
                    "expected `actions`, `players` or `packed`",
                ));
            }
        };
    }
    Ok((file, recipe))
}
