// One terrain. The variant is LAND, DRIFTS, WATER, ICY or PLANKS, with BASE if it is land that fills the map.
// Its field holds: r, above one half inside its outline; g, depth; b, opacity.
// That of planks holds: r, the deck; g, whether it leads up and down the map; b, its height.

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
uniform vec4 area;        // left, top, width and height of the field
uniform float tile, seconds;
uniform vec4 color, patches, rim;

const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);  // so that the two scales of noise never repeat together

vec3 land(vec4 broad, vec4 fine) {
    float blot = broad.r * 0.5 + broad.g * 0.3 + fine.g * 0.13 + fine.b * 0.07;
    vec3 ground = mix(color.rgb, patches.rgb, 0.35 * ramp(blot - 0.53, 0.012) + 0.65 * ramp(blot - 0.56, 0.22));
    float flecks = ramp(fine.a - 0.76, 0.05) - ramp(0.23 - fine.a, 0.05);
#ifdef DRIFTS
    // Each ridge climbs slowly into the light, and drops into shade, where it takes the second color.
    vec4 wind = texture(noise, point / (tile * vec2(70.0, 44.0)) + 0.37);
    float climb = fract(dot(point, vec2(0.11, 0.3)) / tile + wind.r * 2.6 + wind.g * 0.55);
    float lee = ramp(climb - 0.6, 0.012 + pixel / tile) * (1.0 - smoothstep(0.6, 1.0, climb));
    float height = ramp(broad.g - 0.5, 0.3);
    ground *= 1.0 + 0.055 * height * smoothstep(0.25, 0.6, climb) * ramp(0.6 - climb, 0.012 + pixel / tile);
    ground = mix(ground, color.rgb + 2.2 * (patches.rgb - color.rgb), 0.6 * height * lee);
    float ripple = sin(dot(point, vec2(5.0, 17.0)) / tile + wind.g * 42.0 + fine.g * 9.0);
    ground *= 1.0 - 0.035 * ramp(ripple - 0.5, 0.6) * ramp(0.47 - broad.g, 0.15) * ramp(2.2 - pixel, 1.5);
    flecks *= 0.6;
#endif
    return ground * (1.0 - 0.04 * ramp(0.43 - blot, 0.012) + 0.055 * flecks + 0.05 * (fine.b - 0.5));
}

vec3 water(float inside, float depth, vec4 fine, float soft) {
    vec4 swell = texture(noise, point / (tile * vec2(26.0, 11.0)) + vec2(0.006, 0.003) * seconds);
    vec3 surface = mix(color.rgb, patches.rgb, ramp(depth + 0.3 * (swell.g - 0.5) - 0.72, 0.45));
    surface += 0.1 * ramp(swell.b * 0.65 + fine.b * 0.35 - 0.69, 0.025) - 0.025 * ramp(0.4 - swell.b, 0.05);
    // Pebbles show in water with no shore of its own, such as a ford.
    surface -= (1.0 - rim.a) * depth * vec3(0.06, 0.075, 0.07) * ramp(fine.a * 0.8 + fine.g * 0.2 - 0.65, 0.03);
#ifdef ICY
    float shelf = 0.34 + 0.5 * (fine.g - 0.5) + 0.3 * (fine.r - 0.5) - inside - 0.55 * max(depth - 0.55, 0.0);
    float crack = ramp(0.006 - abs(fine.b * 0.6 + fine.g * 0.4 - 0.5), 0.006 + 0.1 * soft);
    vec3 ice = mix(vec3(0.66, 0.82, 0.9), vec3(0.88, 0.95, 0.98), ramp(0.04 - shelf, soft) + 0.5 * fine.g * fine.r);
    surface *= 1.0 - 0.16 * ramp(shelf + 0.06, 0.04);
    return mix(surface, ice + 0.12 * crack, ramp(shelf, soft));
#else
    float surf = 0.075 + 0.035 * sin(seconds * 1.3 + fine.g * 14.0);
    return mix(surface, vec3(0.93, 0.98, 0.97), 0.6 * ramp(surf - inside, soft));
#endif
}

// Bridges are measured in tiles. A shape is the distance from its edge, which is positive inside it.

float between(float value, float low, float high) {
    return min(value - low, high - value);
}

vec4 timber(vec4 below, vec3 paint, float shape) {
    vec4 outlined = mix(below, vec4(rim.rgb * 0.5, 1.0), ramp(shape + 0.03, pixel / tile));
    return mix(outlined, vec4(paint, 1.0), ramp(shape, pixel / tile));
}

bool has_deck(vec2 at, vec2 along) {
    ivec2 last = textureSize(field, 0) - 1;
    vec2 overhang = along * 0.25;  // the ends rest on the banks
    return texelFetch(field, clamp(ivec2(at - overhang), ivec2(0), last), 0).r > 0.5
        || texelFetch(field, clamp(ivec2(at + overhang), ivec2(0), last), 0).r > 0.5;
}

// How far a point is past the deck's upper or left side, and past the other. Both are exact only within a tile.
vec2 past_sides(vec2 at, vec2 along) {
    bool before = has_deck(at - along.yx, along), after = has_deck(at + along.yx, along);
    float across = fract(dot(at, along.yx));
    if (has_deck(at, along)) return vec2(before ? 9.0 : across, after ? -9.0 : across - 1.0);
    return vec2(after ? across - 1.0 : -9.0, before ? across : 9.0);
}

vec4 foam(vec4 below, vec2 from_pile) {
    float ring = length(from_pile / vec2(0.25, 0.13)) + 0.1 * sin(seconds * 2.0 + point.x * 0.2);
    return mix(below, vec4(0.85, 0.94, 0.95, 1.0), 0.55 * ramp(1.0 - ring, 0.25));
}

// What holds up a bridge that is seen from the side: braced piles, and a beam.
vec4 trestle(vec4 seen, float below, float to_post, float rise) {
    float foot = 0.22 + 0.52 * rise;
    if (rise > 0.45) {
        seen = foam(seen, vec2(to_post, below - foot));
        float brace = 0.04 - abs(below - 0.58 + 0.9 * abs(to_post));
        seen = timber(seen, rim.rgb * 0.95, min(brace, below));
        float pile = min(0.1 - abs(to_post), between(below, 0.0, foot));
        seen = timber(seen, rim.rgb * (1.0 - 2.4 * to_post + 0.3 * below), pile);
    }
    return timber(seen, mix(color.rgb, rim.rgb, 0.5 + 2.0 * below), between(below, 0.0, 0.2));
}

// The same from one end, where only the piles and the ends of the crossbeams show.
vec4 crossbeams(vec4 seen, float beside, float to_post, float rise) {
    if (rise > 0.45) {
        seen = foam(seen, vec2(beside - 0.17, to_post - 0.42));
        seen = timber(seen, rim.rgb, min(0.08 - abs(beside - 0.17), between(to_post, 0.0, 0.42)));
        seen = timber(seen, color.rgb * 0.9, min(between(beside, -0.1, 0.3), 0.08 - abs(to_post)));
    }
    return seen;
}

vec4 rail(vec4 seen, float across, float to_post, bool is_upright) {
    vec3 lit = mix(color.rgb * 1.22, rim.rgb, 0.12), dark = mix(color.rgb, rim.rgb, 0.55);
    if (is_upright) {
        seen = timber(seen, lit, 0.05 - abs(across));
        return timber(seen, to_post < -0.12 ? lit * 1.1 : dark, min(0.09 - abs(across), between(to_post, -0.26, 0.1)));
    }
    seen = timber(seen, dark, 0.02 - abs(across + 0.12));
    seen = timber(seen, lit, 0.045 - abs(across + 0.3));
    return timber(seen, across < -0.37 ? lit * 1.1 : dark, min(0.07 - abs(to_post), between(across, -0.46, 0.03)));
}

vec4 planks(vec2 uv, vec4 fine) {
    vec2 at = (point - area.xy) / tile;
    bool is_upright = texelFetch(field, ivec2(at), 0).g > 0.5;
    vec2 along = is_upright ? vec2(0.0, 1.0) : vec2(1.0, 0.0), pace = 0.5 * along * tile / area.zw;
    float rise = texture(field, uv).b, slope = texture(field, uv + pace).b - texture(field, uv - pace).b;
    at.y += 0.3 * rise * along.x;
    vec2 past = past_sides(at, along);
    float run = dot(at, along), to_post = fract(run + 0.5) - 0.5;

    float shadow = between(past.y, -0.5, 0.22 + rise * (is_upright ? 0.5 : 0.68));
    vec4 seen = vec4(0.01, 0.02, 0.07, 0.4) * ramp(shadow, 0.08);
    float post_rise = texture(field, uv - 2.0 * to_post * pace).b;
    if (is_upright) seen = crossbeams(crossbeams(seen, -past.x, to_post, post_rise), past.y, to_post, post_rise);
    else seen = trestle(seen, past.y, to_post, post_rise);

    float seam = ramp(abs(fract(run * 4.0) - 0.5) - 0.43, 0.06 + 4.0 * pixel / tile);
    vec3 wood = mix(color.rgb, patches.rgb, fract(sin(floor(run * 4.0) * 12.9898) * 437.585));
    wood *= 1.04 + 0.3 * slope - 0.3 * seam + 0.12 * (fine.a - 0.5) - 0.22 * ramp(between(past.x, 0.0, 0.3), 0.04);
    if (!has_deck(at - along * 0.04, along) || !has_deck(at + along * 0.04, along)) wood = rim.rgb * 0.7;
    seen = timber(seen, wood, min(past.x, -past.y));
    return rail(rail(seen, past.x - 0.1, to_post, is_upright), past.y + 0.1, to_post, is_upright);
}

void main() {
    vec4 fine = texture(noise, TURN * point / (tile * 17.0));
    vec2 uv = (point - area.xy) / area.zw;
#if defined(BASE)
    result = vec4(land(texture(noise, point / (tile * 90.0)), fine), 1.0);
#elif defined(PLANKS)
    result = planks(uv, fine);
#else
    vec3 cover = texture(field, uv).rgb;
    float soft = 0.004 + pixel / tile;  // the field climbs by about 1 across a tile
    float inside = cover.r - 0.47 + 0.26 * (fine.g - 0.5) + 0.1 * (fine.b - 0.5);
#if defined(WATER) || defined(ICY)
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
