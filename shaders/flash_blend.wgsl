// Shows as much of the new frame as flash_meter.wgsl allows, and remembers what was shown.

@group(0) @binding(0) var fresh: texture_2d<f32>;
@group(0) @binding(1) var shown: texture_2d<f32>;
@group(0) @binding(2) var<uniform> blend: vec4f;

struct Outputs {
    @location(0) screen: vec4f,
    @location(1) memory: vec4f,
}

@fragment
fn blended(@builtin(position) pixel: vec4f) -> Outputs {
    let before = textureLoad(shown, vec2i(pixel.xy), 0);
    let after = textureLoad(fresh, vec2i(pixel.xy), 0);
    let colour = sqrt(mix(before * before, after * after, blend.x));
    return Outputs(colour, colour);
}
