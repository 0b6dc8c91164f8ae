//! Every shader is valid for Metal and DirectX, and agrees with Rust about its structs.

use naga::back::{hlsl, msl};

use crate::gpu::kernels::Kernel;
use crate::gpu::render::{FieldUniform, GUARD_BYTES, Module, ViewUniform, palette};
use crate::gpu::{elementary, grid, layout, sleep, survey};
use crate::life::Rule;

fn modules() -> Vec<naga::Module> {
    let mut kernels =
        vec![Kernel::Elementary, Kernel::Seam, Kernel::Merge, Kernel::Scatter, Kernel::Fill, Kernel::Recast];
    kernels.extend([Kernel::Wake, Kernel::Summary, Kernel::FlashMeter, Kernel::Survey { planes: 2, activity: true }]);
    kernels.extend([Kernel::Compare { planes: 2, workgroup: 64 }, Kernel::Tally { clears: true, workgroup: 64 }]);
    for (rule, walls) in
        [("Life", false), ("B2-a/S12", true), ("Star Wars", false), ("Bosco", false), ("Stripes", true)]
    {
        kernels.push(match rule.parse().unwrap() {
            Rule::Local(rule) => Kernel::Step { rule, generations: 2, parity: 0, words: 2, workgroup: 64, walls },
            Rule::Larger(rule) => Kernel::Larger { rule, workgroup: 64, walls },
            Rule::Elementary(_) => unreachable!(),
        });
    }
    let drawing = [Module::Field { planes: 2, activity: true }, Module::Draw { activity: false }, Module::FlashBlend];
    let sources = kernels.iter().map(Kernel::source).chain(drawing.map(Module::source));
    sources
        .map(|source| {
            naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)))
        })
        .collect()
}

#[test]
fn shaders_translate_to_msl_and_hlsl() {
    for module in modules() {
        let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty())
            .validate(&module)
            .unwrap();
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.entry_point_names.iter().all(Result::is_ok));
        let directx = hlsl::Writer::new(&mut String::new(), &Default::default(), &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert!(directx.entry_point_names.iter().all(Result::is_ok));
    }
}

#[test]
fn structs_are_the_same_size_in_rust_and_wgsl() {
    let modules = modules();
    for (name, size) in [
        ("Grid", size_of::<layout::GridUniform>()),
        ("Parcel", size_of::<grid::Parcel>()),
        ("Fill", size_of::<grid::FillUniform>()),
        ("Recast", size_of::<grid::RecastUniform>()),
        ("Tiling", size_of::<sleep::Tiling>()),
        ("Line", size_of::<elementary::LineUniform>()),
        ("Survey", size_of::<survey::SurveyUniform>()),
        ("Regions", size_of::<survey::RegionsUniform>()),
        ("Region", size_of::<survey::Region>()),
        ("Field", size_of::<FieldUniform>()),
        ("View", size_of::<ViewUniform>()),
        ("Palette", size_of_val(&palette(crate::view::Theme::house()))),
        ("Guard", GUARD_BYTES as usize),
    ] {
        let mut declared =
            modules.iter().flat_map(|module| module.types.iter().map(move |(_, declared)| (module, declared)));
        let (module, declared) = declared.find(|(_, declared)| declared.name.as_deref() == Some(name)).unwrap();
        assert_eq!(declared.inner.size(module.to_ctx()) as usize, size, "{name}");
    }
}
