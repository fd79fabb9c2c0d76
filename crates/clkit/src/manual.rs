//! The manual's pages as doc comments, so that their Rust programs run as tests.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../../../", $path))]
        struct $name;
    )*};
}

pages! {
    Readme "README.md"
    Arrays "docs/reference/arrays.md"
    Formats "docs/reference/formats.md"
    Hadamard "docs/reference/hadamard.md"
    Networks "docs/reference/networks.md"
}
