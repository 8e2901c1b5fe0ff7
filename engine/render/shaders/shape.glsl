SHARED vec2 offset;      // from the center
flat SHARED vec2 core;   // half the size of the rectangle that the rounding grows from
flat SHARED vec3 edge;   // radius, border, softness
flat SHARED vec4 fill, stroke;

#ifdef VERTEX
in float in_x, in_y, in_width, in_height, in_radius, in_border, in_blur, in_angle;
in vec4 in_fill, in_stroke;
uniform float halo;  // above 0, each shape is drawn dark and larger by this much

void main() {
    vec2 reach = vec2(in_width, in_height) / 2.0 + halo;
    edge = vec3(min(in_radius + halo, min(reach.x, reach.y)), in_border, pixel + in_blur);
    core = reach - edge.x;
    offset = (corner * 2.0 - 1.0) * (reach + edge.z / 2.0);
    fill = (halo > 0.0 ? vec4(0.0, 0.0, 0.0, 0.7) : vec4(in_fill.rgb, 1.0)) * in_fill.a;
    stroke = in_border > 0.0 ? vec4(in_stroke.rgb, 1.0) * in_stroke.a : fill;
    place(vec2(in_x, in_y) + mat2(cos(in_angle), sin(in_angle), -sin(in_angle), cos(in_angle)) * offset);
}
#else
void main() {
    vec2 beyond = abs(offset) - core;
    float inside = edge.x - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0);
    float body = ramp(inside - edge.y, edge.z);
    result = fill * body + stroke * (ramp(inside, edge.z) - body);
    if (edge.z > pixel) result *= smoothstep(-0.5, 0.5, inside / edge.z);  // a shadow tails off gently
}
#endif
