// How cells lie in the layered texture of a space: each layer is a flat grid of blocks, whose padding is always empty.

const SIDES = vec3i(vec3u(WIDTH, HEIGHT, DEPTH));
const BLOCKS = vec3u((WIDTH + 31u) / 32u, (HEIGHT + 3u) / 4u, DEPTH);

fn texel_in_space(block: vec3u, plane: u32) -> vec2u {
    return vec2u(block.x + plane * BLOCKS.x, block.y);
}

fn without_padding(rows: vec4u, block: vec3u) -> vec4u {
    if WIDTH % 32u == 0u && HEIGHT % 4u == 0u {
        return rows;
    }
    return rows & rect_mask(vec2i(block.xy), vec2i(), SIDES.xy);
}
