// Shows the new frame or, while the guard is engaged, a fade from one key frame to the next. There are three of those a
// second, so no pixel can then turn more often than that, whatever the picture.

@group(0) @binding(0) var<uniform> clock: FlashClock;
@group(0) @binding(1) var<uniform> release: vec4u;
@group(0) @binding(2) var fresh: texture_2d<f32>;
@group(0) @binding(3) var older: texture_2d<f32>;
@group(0) @binding(4) var newer: texture_2d<f32>;

@fragment
fn guarded(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2i(pixel.xy);
    let faded = mix(textureLoad(older, at, 0), textureLoad(newer, at, 0), clock.between_keys);
    return select(textureLoad(fresh, at, 0), faded, clock.milliseconds < release.x);
}
