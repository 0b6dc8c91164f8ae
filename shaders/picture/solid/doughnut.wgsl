// The flat world as a sheet that curls into a tube, which then bends into a ring.

// A line that is bent into a part of a circle.
struct Bend {
    radius: f32,
    // Half the angle that it spans, with its sine and cosine.
    angle: f32,
    end: vec2f,
}

struct Rolling {
    // Carries the picture's middle to the sheet's own. `w` is the radius of a ball that holds the sheet.
    shift: vec4f,
    // Of the two pairs of edges.
    tube_edge: vec4f,
    ring_edge: vec4f,
    ring: Bend,
    tube: Bend,
    // The place in the texture of the sheet's middle.
    middle: vec2f,
    // How much the inner side's rows are squeezed, so that cells stay square.
    squeeze: f32,
    // 1 if a texel of the texture is a single cell.
    has_cells: f32,
}

@group(0) @binding(2) var<uniform> rolling: Rolling;
@group(0) @binding(3) var mipmaps: texture_2d<f32>;
@group(0) @binding(4) var wrapping: sampler;

// How far out from the bent line a point is, and how far past its end. The line touches the x axis at the origin.
fn beside(bend: Bend, at: vec2f) -> vec2f {
    let from_centre = vec2f(abs(at.x), at.y + bend.radius);
    let past = bend.end.y * from_centre.x - bend.end.x * from_centre.y;
    return vec2f(select(length(from_centre), dot(from_centre, bend.end), past > 0.0) - bend.radius, max(past, 0.0));
}

fn distance_to_sheet(place: vec3f) -> f32 {
    let at = place + rolling.shift.xyz;
    let ring = beside(rolling.ring, at.xy);
    return length(vec3f(beside(rolling.tube, vec2f(ring.x, at.z)), ring.y));
}

// The distances at which a ray enters and leaves the ball around the sheet.
fn through_ball(origin: vec3f, ray: vec3f) -> vec2f {
    let nearest = -dot(origin, ray);
    let half = sqrt(max(rolling.shift.w * rolling.shift.w - dot(origin, origin) + nearest * nearest, 0.0));
    return max(vec2f(nearest - half, nearest + half), vec2f());
}

// Below 0 for a miss.
fn trace(ray: vec3f) -> f32 {
    let ball = through_ball(scene.eye.xyz, ray);
    var distance = ball.x;
    for (var i = 0; (i < 90) & (distance < ball.y); i++) {
        let gap = distance_to_sheet(scene.eye.xyz + distance * ray);
        distance += gap;
        if gap < 0.25 * distance * pixel_angle() + 2e-5 {
            break;
        }
    }
    return select(-1.0, distance, distance < ball.y);
}

fn sunlight(origin: vec3f) -> f32 {
    let end = through_ball(origin, scene.sun.xyz).y + 0.3;
    var sunny = 1.0;
    var distance = 0.05;
    for (var i = 0; (i < 28) & (distance < end) & (sunny > 0.02); i++) {
        let gap = distance_to_sheet(origin + distance * scene.sun.xyz);
        sunny = min(sunny, 5.0 * gap / distance);
        distance += max(0.8 * gap, 0.012);
    }
    return smoothstep(0.02, 1.0, sunny);
}

// The mean over a pixel's footprint, whose sides are `first` and `second`.
fn texture_light(place: vec2f, first: vec2f, second: vec2f) -> vec3f {
    let size = vec2f(textureDimensions(mipmaps));
    let lengths = vec2f(length(first * size), length(second * size));
    let long = select(second, first, lengths.x > lengths.y);
    let texels = max(min(lengths.x, lengths.y), max(lengths.x, lengths.y) / 3.0);
    var light = vec3f();
    for (var i = 0u; i < 3; i++) { // unroll
        let colour = textureSampleLevel(mipmaps, wrapping, place + (f32(i) - 1.0) / 3.0 * long, log2(texels) + 0.2);
        light += light_of(colour.rgb) / 3.0;
    }

    // Close up, each cell has its shape.
    let cell = textureLoad(mipmaps, vec2u(fract(place) * size) % vec2u(size), 0);
    let half_side = select(0.16 * f32(cell.a > 0.1), 0.44, cell.a > JUST_BORN - 0.1);
    let outside = length(max(abs(fract(place * size) - 0.5) - 0.6 * half_side, vec2f())) - 0.4 * half_side;
    let cover = saturate(0.5 - outside / texels) * f32(half_side > 0.0);
    let shaped = mix(light_of(stored(sqrt(scene.background.rgb))), light_of(cell.rgb), cover);
    return light_of(stored(sqrt(mix(light, shaped, rolling.has_cells * smoothstep(2.5, 5.0, 1.0 / texels)))));
}

fn sheet_light(ray: vec3f, distance: f32) -> vec3f {
    let place = scene.eye.xyz + distance * ray;
    let at = place + rolling.shift.xyz;
    let from_ring = vec2f(at.x, at.y + rolling.ring.radius);
    let from_tube = vec2f(length(from_ring) - rolling.ring.radius, at.z + rolling.tube.radius);
    let outwards = vec3f(normalize(from_ring), 0.0);
    let turn = normalize(from_tube);
    let outer_normal = turn.x * outwards + vec3f(0.0, 0.0, turn.y);
    let is_inside = dot(outer_normal, ray) > 0.25;
    let normal = select(outer_normal, -outer_normal, is_inside);

    let squeezed = atan2(rolling.squeeze * turn.y, 1.0 + rolling.squeeze * turn.x) - atan(rolling.squeeze);
    let angles = vec2f(atan2(from_ring.x, from_ring.y), atan2(turn.x, turn.y));
    let spans = 2.0 * vec2f(rolling.ring.angle, rolling.tube.angle);
    let on_sheet = (angles + vec2f(0.0, 2.0 * squeezed)) / spans;
    let stretch = (1.0 - rolling.squeeze * rolling.squeeze) / (1.0 + rolling.squeeze * (rolling.squeeze + 2.0 * turn.x));
    let lengths = spans * vec2f(length(from_ring), rolling.tube.radius / stretch);
    let along_ring = vec3f(outwards.y, -outwards.x, 0.0);
    let along_tube = turn.y * outwards - vec3f(0.0, 0.0, turn.x);
    let to_sheet = transpose(mat2x3(along_ring / lengths.x, along_tube / lengths.y));
    // A pixel is drawn out along the way that the sheet slopes.
    let facing = max(abs(dot(normal, ray)), 0.02);
    let level = normalize(cross(normal, ray) + vec3f(1e-6, 0.0, 0.0)) * distance * pixel_angle();
    let picture = texture_light(rolling.middle + on_sheet, to_sheet * level, to_sheet * cross(normal, level) / facing);

    let sunny = sunlight(place + 0.01 * normal);
    let open = saturate(0.35 + distance_to_sheet(place + 0.5 * normal) * 1.3) * select(1.0, 0.5, is_inside);
    let falling = lighting(normal, sunny, open);
    let rim = pow(1.0 - facing, 3.0) * open;
    let on_dark = picture * (0.35 + 1.1 * falling) + (0.022 * clay(0.22) + 0.002) * falling + 0.16 * rim * clay(0.3);
    let gloss = (0.07 * shine(normal, ray, 160.0) + 0.03 * shine(normal, ray, 14.0) * clay(0.35)) * sunny;
    let lit = mix(on_dark + gloss, picture * (0.06 + 0.72 * falling), scene.is_negative);

    // The edges that are about to be joined have the same colour.
    let to_edges = (0.5 * spans - abs(angles)) * lengths / spans / (distance * pixel_angle());
    let edges = saturate(3.0 - to_edges) * vec2f(rolling.ring_edge.a, rolling.tube_edge.a);
    return mix(mix(mix(picture, lit, scene.depth), rolling.ring_edge.rgb, edges.x), rolling.tube_edge.rgb, edges.y);
}

fn light_along(ray: vec3f, pixel: vec2f) -> vec3f {
    let distance = trace(ray);
    let to_floor = distance_to_floor(ray);
    var light = scene.background.rgb;
    // Loops, because software drivers go through a branch even if no pixel takes it.
    for (var is_due = (distance < 0.0) & (to_floor > 0.0); is_due; is_due = false) {
        let at = scene.eye.xyz + to_floor * ray;
        light = floor_light(at, mix(0.3, 1.0, sunlight(at)) * smoothstep(-0.25, 0.75, distance_to_sheet(at)));
    }
    for (var is_due = distance >= 0.0; is_due; is_due = false) {
        light = sheet_light(ray, distance);
    }
    return light;
}
