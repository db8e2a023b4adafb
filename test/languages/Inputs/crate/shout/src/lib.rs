use proc_macro::TokenStream;

#[proc_macro]
pub fn shout(text: TokenStream) -> TokenStream {
    text.to_string().to_uppercase().parse().unwrap()
}
