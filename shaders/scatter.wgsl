// Writes parcels into the grid.

@group(0) @binding(0) var destination: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(1) var<storage> parcels: array<Parcel>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index < arrayLength(&parcels) {
        textureStore(destination, parcels[index].texel, parcels[index].rows);
    }
}
