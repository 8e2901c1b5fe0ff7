// One terrain. The variant is BASE (land that fills the map), LAND, WATER or PLANKS.
// Its field holds: r, above one half inside its outline; g, depth, or the lie of the planks; b, opacity.

SHARED vec2 point;

#ifdef VERTEX
in float in_left, in_top, in_width, in_height;

void main() {
    point = vec2(in_left, in_top) + corner * vec2(in_width, in_height);
    place(point);
}
#else
uniform sampler2D field;
uniform sampler2D noise;  // broad in r, then finer in g, b and a
uniform vec2 size;        // of the map
uniform float tile, seconds;
uniform vec4 color, patches, rim;

const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);  // so that the two scales of noise never repeat together

vec3 land(vec4 broad, vec4 fine) {
    float blot = broad.r * 0.5 + broad.g * 0.3 + fine.g * 0.13 + fine.b * 0.07;
    vec3 ground = mix(color.rgb, patches.rgb, 0.35 * ramp(blot - 0.53, 0.012) + 0.65 * ramp(blot - 0.56, 0.22));
    float flecks = ramp(fine.a - 0.76, 0.05) - ramp(0.23 - fine.a, 0.05);
    return ground * (1.0 - 0.04 * ramp(0.43 - blot, 0.012) + 0.055 * flecks + 0.05 * (fine.b - 0.5));
}

vec3 water(float inside, float depth, vec4 fine, float soft) {
    vec4 swell = texture(noise, point / (tile * vec2(26.0, 11.0)) + vec2(0.006, 0.003) * seconds);
    vec3 surface = mix(color.rgb, patches.rgb, ramp(depth + 0.3 * (swell.g - 0.5) - 0.72, 0.45));
    surface += 0.1 * ramp(swell.b * 0.65 + fine.b * 0.35 - 0.69, 0.025) - 0.025 * ramp(0.4 - swell.b, 0.05);
    // Pebbles show in water with no shore of its own, such as a ford.
    surface -= (1.0 - rim.a) * depth * vec3(0.06, 0.075, 0.07) * ramp(fine.a * 0.8 + fine.g * 0.2 - 0.65, 0.03);
    float surf = 0.075 + 0.035 * sin(seconds * 1.3 + fine.g * 14.0);
    return mix(surface, vec3(0.93, 0.98, 0.97), 0.6 * ramp(surf - inside, soft));
}

float deck(vec2 at, vec2 along) {
    vec2 overhang = along * tile * 0.25;  // the ends rest on the banks
    return max(texture(field, (at - overhang) / size).r, texture(field, (at + overhang) / size).r);
}

vec4 planks(vec4 fine) {
    vec2 along = texture(field, point / size).g > 0.5 ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
    vec2 side = along.yx * tile;
    float run = dot(point, along) / tile * 4.0;
    float seam = ramp(abs(fract(run) - 0.5) - 0.43, 0.06 + 4.0 * pixel / tile);
    vec3 wood = mix(color.rgb, patches.rgb, fract(sin(floor(run) * 12.9898) * 437.585));
    wood *= 1.0 - 0.3 * seam + 0.12 * (fine.a - 0.5);
    float tread = min(deck(point - side * 0.16, along), deck(point + side * 0.16, along));
    float post = step(0.72, fract(run / 3.0));
    vec3 rail = rim.rgb * (1.0 + 0.45 * deck(point + side * 0.06, along) - 0.35 * post);
    wood *= 0.8 + 0.2 * deck(point - side * 0.27, along);
    vec2 hair = (along + along.yx) * 1.3;
    float outline = 0.55 + 0.45 * min(deck(point - hair, along), deck(point + hair, along));
    vec4 shadow = vec4(0.0, 0.0, 0.0, 0.25 * deck(point - side * 0.25, along));
    return mix(shadow, vec4(mix(rail, wood, tread) * outline, 1.0), deck(point, along));
}

void main() {
    vec4 fine = texture(noise, TURN * point / (tile * 17.0));
#if defined(PLANKS)
    result = planks(fine);
#elif defined(BASE)
    result = vec4(land(texture(noise, point / (tile * 90.0)), fine), 1.0);
#else
    vec3 cover = texture(field, point / size).rgb;
    float soft = 0.004 + pixel / tile;  // the field climbs by about 1 across a tile
    float inside = cover.r - 0.47 + 0.26 * (fine.g - 0.5) + 0.1 * (fine.b - 0.5);
#ifdef WATER
    vec3 surface = water(inside, cover.g, fine, soft);
    vec3 shore = rim.rgb * (1.0 - 0.14 * ramp(inside + 0.06, 0.05) + 0.08 * (fine.a - 0.5));
#else
    vec3 surface = land(texture(noise, point / (tile * 31.0)), fine) * (0.94 + 0.06 * ramp(inside - 0.08, 0.1));
    vec3 shore = rim.rgb;
#endif
    float band = rim.a * ramp(inside + 0.19 + 0.16 * (fine.b - 0.5), soft + 0.02) * ramp(cover.r - 0.08, 0.1);
    float opacity = ramp(cover.b - 0.45 + 0.4 * (fine.g - 0.5), 0.6);
    result = mix(vec4(shore, 1.0) * band, vec4(surface, 1.0), ramp(inside, soft)) * opacity;
#endif
}
#endif
