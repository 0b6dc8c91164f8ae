mod gpu;
mod life;
mod view;
