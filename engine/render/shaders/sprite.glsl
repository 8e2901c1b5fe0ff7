SHARED vec2 uv;
flat SHARED vec4 tint;
flat SHARED vec4 wash;
flat SHARED float flash;

#ifdef VERTEX
uniform sampler2D cells;  // two texels a cell: its bounds in the world, and its place in the atlas
in float in_x, in_y, in_cell, in_scale_x, in_scale_y, in_angle, in_flash;
in vec4 in_tint, in_wash;

void main() {
    ivec2 entry = ivec2(int(in_cell) % 1024 * 2, int(in_cell) / 1024);
    vec4 bounds = texelFetch(cells, entry, 0);
    vec4 spot = texelFetch(cells, entry + ivec2(1, 0), 0);
    vec2 offset = (bounds.xy + corner * bounds.zw) * vec2(in_scale_x, in_scale_y);
    place(vec2(in_x, in_y) + mat2(cos(in_angle), sin(in_angle), -sin(in_angle), cos(in_angle)) * offset);
    uv = spot.xy + corner * spot.zw;
    tint = in_tint;
    wash = in_wash;
    flash = in_flash;
}
#else
uniform sampler2D pixels, mask;
const float SHARPER = -0.8;  // of two mipmaps, lean to the larger

void main() {
    vec4 texel = texture(pixels, uv, SHARPER);
    float masked = texture(mask, uv, SHARPER).r;
    vec3 washed = wash.rgb * min(dot(texel.rgb, vec3(0.6)), texel.a);  // as light or dark as the sheet is there
    vec3 tinted = mix(texel.rgb * mix(vec3(1.0), tint.rgb, masked), washed, wash.a * (1.0 - masked));
    // Squaring the alpha keeps a flash off the faint shadow that a sprite stands on.
    vec3 lit = vec3(step(0.0, flash) * texel.a);
    result = vec4(mix(tinted, lit, abs(flash) * texel.a * texel.a), texel.a) * tint.a;
}
#endif
