// Draws the screen from the field. Positions are small offsets from the field's corner, so floats stay exact
// however large the world is.

struct View {
    // The field position of pixel (0, 0)'s top left.
    corner: vec2f,
    // Bins from one pixel to the next, across and down.
    step: vec2f,
    // The part of the field that is inside the grid.
    first: vec2f,
    end: vec2f,
    shear: f32,
    // 1 when bins are so large that a lone glider would vanish in its own.
    boosts_loners: f32,
    last_bin: vec2f,
    // The density of the pattern as a whole, and how sharply and how far small differences from it are stretched.
    usual_density: f32,
    gain: f32,
    stretch: f32,
    unused: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> palette: Palette;
@group(0) @binding(2) var field: texture_2d<f32>;

fn field_position(pixel: vec4f) -> vec2f {
    let scaled = pixel.xy * view.step;
    return view.corner + vec2f(scaled.x + view.shear * scaled.y, scaled.y);
}

fn bin(at: vec2f) -> vec4f {
    return textureLoad(field, vec2i(clamp(at, vec2f(), view.last_bin)), 0);
}

fn framed(colour: vec3f, at: vec2f) -> vec4f {
    return vec4f(select(palette.beyond.rgb, colour, all((at >= view.first) & (at < view.end))), 1.0);
}

// The weights of three bins under a quadratic B-spline. They add up to 1 wherever the pixel falls: no moiré.
fn spline_weights(at: vec2f) -> array<vec2f, 3> {
    let offset = fract(at) - 0.5;
    return array(0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
}

// How far along the four colours of density. A pixel gives off about as much light as the cells under it would;
// but the more cells it covers the less it differs from the next, so differences are stretched, by a bounded amount.
fn tone(density: f32) -> f32 {
    let plain = 4.0 * pow(max(density, 1e-12), 0.45);
    let excess = view.gain * log(max(density, 1e-12) / view.usual_density);
    return plain + view.stretch * min(plain, 1.0) * excess / (1.0 + abs(excess));
}

fn density_colour(density: f32) -> vec3f {
    let along = tone(density);
    var colour = palette.background.rgb;
    for (var i = 0u; i < 4; i++) { // unroll
        colour = mix(colour, palette.density[i].rgb, saturate(along - f32(i)));
    }
    return colour;
}

@fragment
fn smooth_density(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = field_position(pixel);
    let weights = spline_weights(at);
    var density = 0.0;
    var glow = 0.0;
    var occupied = vec2f();
    for (var y = 0u; y < 3; y++) { // unroll
        for (var x = 0u; x < 3; x++) { // unroll
            let shades = bin(at + vec2f(f32(x), f32(y)) - 1.0);
            let weight = weights[x].x * weights[y].y;
            density += weight * shades.r * shades.r;
            glow += weight * shades.g;
            occupied += select(vec2f(), vec2f(1.0, weight), shades.r > 0.0);
        }
    }
    if ACTIVITY == 1u {
        let ash = mix(palette.background.rgb, palette.quiet.rgb, saturate(0.5 * tone(density) * tone(density)));
        let fire = mix(ash, palette.glow.rgb, saturate(1.7 * sqrt(glow) - 0.15));
        return framed(mix(fire, palette.born.rgb, saturate(3.0 * glow - 2.3)), at);
    }
    let loneliness = view.boosts_loners * saturate((6.0 - occupied.x) / 3.0);
    return framed(density_colour(max(density, 0.6 * loneliness * occupied.y)), at);
}

// For bins of exactly one pixel.
@fragment
fn exact_density(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = field_position(pixel);
    return framed(density_colour(bin(at).r * bin(at).r), at);
}

// For cells of a whole number of pixels, too small for a shape.
@fragment
fn exact_cells(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = field_position(pixel);
    return framed(bin(at).rgb, at);
}

// For cells of about a pixel.
@fragment
fn smooth_cells(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = field_position(pixel);
    let weights = spline_weights(at);
    var light = vec3f();
    for (var y = 0u; y < 3; y++) { // unroll
        for (var x = 0u; x < 3; x++) { // unroll
            let colour = bin(at + vec2f(f32(x), f32(y)) - 1.0).rgb;
            light += weights[x].x * weights[y].y * colour * colour;
        }
    }
    return framed(sqrt(light), at);
}

// For cells of a few pixels: each pixel is the exact average of the area that it covers.
@fragment
fn small_cells(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = field_position(pixel);
    let border = round(at);
    let past_border = saturate((at - border) / view.step + 0.5);
    let weights = array(1.0 - past_border, past_border);
    var light = vec3f();
    for (var y = 0u; y < 2; y++) { // unroll
        for (var x = 0u; x < 2; x++) { // unroll
            let colour = bin(border + vec2f(f32(x), f32(y)) - 0.5).rgb;
            light += weights[x].x * weights[y].y * colour * colour;
        }
    }
    return framed(sqrt(light), at);
}

// `to_border` and `to_shape` are in pixels: to the cell's own border, and out from the shape drawn in it.
fn shaped_cell(cell: vec4f, to_border: f32, to_shape: f32) -> vec3f {
    let pixels = 1.0 / view.step.x;
    let line = saturate(0.5 + max(0.5, pixels / 100.0) - to_border) * smoothstep(6.0, 18.0, pixels);
    let ground = mix(palette.background.rgb, palette.grid.rgb, line);
    // Close up, a trail must not be taken for a cell.
    let strength = max(cell.a, 1.0 - 0.5 * smoothstep(6.0, 24.0, pixels));
    return mix(ground, ground + cell.rgb - palette.background.rgb, saturate(0.5 - to_shape) * strength);
}

fn gap(pixels: f32) -> f32 {
    return max(0.5, 0.06 * pixels) * smoothstep(4.0, 8.0, pixels);
}

@fragment
fn square_cells(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = field_position(pixel);
    let pixels = 1.0 / view.step.x;
    let from_middle = abs(fract(at) - 0.5) * pixels;
    let radius = 0.18 * pixels;
    let beyond_core = from_middle - (0.5 * pixels - gap(pixels) - radius);
    let to_shape = length(max(beyond_core, vec2f())) + min(max(beyond_core.x, beyond_core.y), 0.0) - radius;
    return framed(shaped_cell(bin(at), 0.5 * pixels - max(from_middle.x, from_middle.y), to_shape), at);
}

@fragment
fn hexagonal_cells(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = field_position(pixel);
    let pixels = 1.0 / view.step.x;
    // The nearest middle is in one of the two nearest rows.
    var middle = vec2f();
    var from_middle = vec2f(2.0);
    for (var i = 0u; i < 2; i++) { // unroll
        let row = round(at.y) + f32(i) - 0.5;
        let along = at.x + 0.5 * (row - at.y);
        let offset = abs(vec2f(fract(along) - 0.5, 0.8660254 * (at.y - row)));
        if length(offset) < length(from_middle) {
            middle = vec2f(floor(along) + 0.5, row);
            from_middle = offset;
        }
    }
    let to_border = (0.5 - max(from_middle.x, dot(from_middle, vec2f(0.5, 0.8660254)))) * pixels;
    return framed(shaped_cell(bin(middle), to_border, gap(pixels) - to_border), middle);
}
