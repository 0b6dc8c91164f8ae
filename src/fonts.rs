//! The fonts that slides and `--text` share.

use std::sync::Arc;

use parley::fontique::{Blob, Collection, CollectionOptions};
use parley::{FontContext, FontFamily, FontFamilyName};

/// The fonts that text can be set in. They are the same on every machine.
pub struct Fonts {
    pub context: FontContext,
    /// `prose` and `code` each list the fonts in the order in which they are tried for a character.
    pub prose: FontFamily<'static>,
    pub code: FontFamily<'static>,
}

/// The system's fonts are left out, so that words look the same on every machine.
fn empty_collection() -> Collection {
    Collection::new(CollectionOptions { shared: false, system_fonts: false })
}

/// Whether a file has a font that [`Fonts::new`] can use.
pub fn is_font(bytes: &Arc<Vec<u8>>) -> bool {
    !empty_collection().register_fonts(Blob::new(bytes.clone()), None).is_empty()
}

impl Fonts {
    /// The built-in fonts, and a deck's `own`.
    pub fn new(own: &[Arc<Vec<u8>>]) -> Self {
        let mut collection = empty_collection();
        let mut register = |fonts: Vec<Blob<u8>>| -> Vec<FontFamilyName<'static>> {
            let families: Vec<_> = fonts.into_iter().flat_map(|font| collection.register_fonts(font, None)).collect();
            let names = families.iter().filter_map(|(id, _)| Some(collection.family_name(*id)?.to_owned()));
            names.map(|name| FontFamilyName::Named(name.into())).collect()
        };
        let built_in = |fonts: &[&'static [u8]]| fonts.iter().map(|font| Blob::new(Arc::new(*font))).collect();
        let own = register(own.iter().map(|font| Blob::new(font.clone())).collect());
        let prose =
            register(built_in(&[damascene_fonts_inter::INTER_VARIABLE, damascene_fonts_inter::INTER_VARIABLE_ITALIC]));
        let code = register(built_in(&[epaint_default_fonts::HACK_REGULAR]));
        let symbols = register(built_in(&[
            epaint_default_fonts::UBUNTU_LIGHT,
            epaint_default_fonts::NOTO_EMOJI_REGULAR,
            epaint_default_fonts::EMOJI_ICON,
        ]));
        let [prose, code] = [[&own, &prose, &code, &symbols], [&code, &own, &prose, &symbols]]
            .map(|order| FontFamily::List(order.into_iter().flatten().cloned().collect()));
        Self { context: FontContext { collection, source_cache: Default::default() }, prose, code }
    }
}
