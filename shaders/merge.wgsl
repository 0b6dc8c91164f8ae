// Completes each parcel with the grid's own cells outside its mask. No shader may both read and write the grid
// texture on every backend, so scatter.wgsl delivers the result.

@group(0) @binding(0) var source: texture_2d<u32>;
@group(0) @binding(1) var<storage, read_write> parcels: array<Parcel>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index < arrayLength(&parcels) {
        let parcel = parcels[index];
        parcels[index].rows = parcel.rows | (textureLoad(source, parcel.texel, 0) & ~parcel.mask);
    }
}
