// Spreads glare at several scales at once: it is halved again and again, and each level is added to the one above.

@group(0) @binding(0) var same_size: texture_2d<f32>;
@group(0) @binding(1) var other_size: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;
@group(0) @binding(3) var<uniform> palette: Palette;

// The share of each level that comes from the coarser ones.
const REACH = 0.55;
const CLARITY = 1.3;

// `at` and `radius` are in texels of `other_size`.
fn blurred(at: vec2f, radius: f32) -> f32 {
    let size = vec2f(textureDimensions(other_size));
    var sum = 0.0;
    for (var i = 0u; i < 4; i++) { // unroll
        let offset = radius * (2.0 * vec2f(vec2u(i & 1u, i >> 1u)) - 1.0);
        sum += textureSampleLevel(other_size, smoothly, (at + offset) / size, 0.0).r;
    }
    return sum / 4.0;
}

@fragment
fn halved(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return vec4f(blurred(2.0 * texel.xy, 0.8));
}

// Where this level is brighter than the coarser ones it is made more so, and darker where it is darker. That turns the
// slight unevenness of a soup into clouds.
fn spread(texel: vec2f, reach: f32) -> f32 {
    let coarse = blurred(texel / 2.0, 0.5);
    let mixed = mix(textureLoad(same_size, vec2i(texel), 0).r, coarse, reach);
    return mixed * pow(clamp(mixed / max(coarse, 1e-5), 0.88, 1.4), CLARITY);
}

@fragment
fn doubled(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return vec4f(spread(texel.xy, REACH));
}

// A halo takes its colour from its strength, and not from what casts it: an average of colours is grey, where a ramp
// goes from the afterglow's hues far out to the fire's close in. Eight bits are the quickest to read.
@fragment
fn finished(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let strength = 9.4 * sqrt(spread(texel.xy, 0.85));
    let along = min(strength, 2.0 + 0.5 * strength);
    let stops = array(palette.afterglow[0], palette.afterglow[1], palette.fire[0], palette.fire[1], palette.fire[2]);
    var colour = vec3f();
    for (var i = 0u; i < 5; i++) { // unroll
        colour = mix(colour, stops[i].rgb, saturate(along - f32(i)));
    }
    return vec4f(colour + dither(texel.xy), 0.0);
}
