//! Has a Vulkan driver compile the step kernel on standard input, and does nothing else, so that it works on the
//! make-believe cards of Mesa's AMD driver, which wgpu cannot start. For `scripts/compare card`.

#![expect(unsafe_code, reason = "Vulkan is called directly")]

use anyhow::{Context, anyhow};
use ash::vk;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// As wgpu makes it.
fn spirv(source: &str) -> anyhow::Result<Vec<u32>> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| anyhow!(error.emit_to_string(source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP).validate(&module)?;
    let options = naga::back::spv::Options { lang_version: (1, 6), ..Default::default() };
    Ok(naga::back::spv::write_vec(&module, &info, &options, None)?)
}

fn main() -> anyhow::Result<()> {
    use vk::DescriptorType as Type;
    let code = spirv(&std::io::read_to_string(std::io::stdin())?)?;
    let stage = vk::ShaderStageFlags::COMPUTE;
    let types =
        [Type::UNIFORM_BUFFER, Type::UNIFORM_BUFFER, Type::STORAGE_BUFFER, Type::SAMPLED_IMAGE, Type::STORAGE_IMAGE];
    let binding = |(number, kind)| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(number)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(stage)
    };
    let bindings: Vec<_> = (0..).zip(types).map(binding).collect();
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);

    // SAFETY: each object is made from valid ones that outlive it, and the process ends without running any.
    unsafe {
        let entry = ash::Entry::load()?;
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let card = *instance.enumerate_physical_devices()?.first().context("there is no device")?;
        let device = instance.create_device(card, &vk::DeviceCreateInfo::default(), None)?;
        let set = device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)?;
        let layout =
            device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&[set]), None)?;
        let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
        let shader = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main");
        let pipeline = vk::ComputePipelineCreateInfo::default().stage(shader).layout(layout);
        device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None).map_err(|(_, error)| error)?;
    }
    Ok(())
}
