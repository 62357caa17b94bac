//! The `world!` macro: a few lines over the compiler.

use std::path::PathBuf;

use proc_macro::TokenStream;
use quote::quote_spanned;

/// Bakes a world into a constant `talekiln::World`. The path starts from the crate's folder.
#[proc_macro]
pub fn world(input: TokenStream) -> TokenStream {
    let file = syn::parse_macro_input!(input as syn::LitStr);
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
    // Only proc-macro2's own tokens know their place in a rule's text.
    proc_macro2::fallback::force();
    let baked = talekiln_compiler::bake(folder.join(file.value()));
    proc_macro2::fallback::unforce();
    match baked {
        Ok(baked) => {
            // Stable Rust gives a macro no way to warn, but cargo shows what it prints.
            baked.warnings.render(false).for_each(|warning| eprintln!("{warning}\n"));
            baked.output.parse().expect("the compiler writes valid Rust")
        }
        Err(report) => {
            let message = format!("the world has errors\n\n{report}\n");
            quote_spanned!(file.span() => ::core::compile_error!(#message)).into()
        }
    }
}
