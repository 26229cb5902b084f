// The least game in which a player can walk. The engine fixes the order of its globals and fields.
entity self, other, world;
float time, frametime, force_retouch;
string mapname;
float deathmatch, coop, teamplay, serverflags, total_secrets, total_monsters, found_secrets,
    killed_monsters, parm1, parm2, parm3, parm4, parm5, parm6, parm7, parm8, parm9, parm10, parm11,
    parm12, parm13, parm14, parm15, parm16;
vector v_forward, v_up, v_right;
float trace_allsolid, trace_startsolid, trace_fraction;
vector trace_endpos, trace_plane_normal;
float trace_plane_dist;
entity trace_ent;
float trace_inopen, trace_inwater;
entity msg_entity;
void() main, StartFrame, PlayerPreThink, PlayerPostThink, ClientKill, ClientConnect,
    PutClientInServer, ClientDisconnect, SetNewParms, SetChangeParms;
void end_sys_globals;

.float modelindex;
.vector absmin, absmax;
.float ltime, movetype, solid;
.vector origin, oldorigin, velocity, angles, avelocity, punchangle;
.string classname, model;
.float frame, skin, effects;
.vector mins, maxs, size;
.void() touch, use, think, blocked;
.float nextthink;
.entity groundentity;
.float health, frags, weapon;
.string weaponmodel;
.float weaponframe, currentammo, ammo_shells, ammo_nails, ammo_rockets, ammo_cells, items, takedamage;
.entity chain;
.float deadflag;
.vector view_ofs;
.float button0, button1, button2, impulse, fixangle;
.vector v_angle;
.float idealpitch;
.string netname;
.entity enemy;
.float flags, colormap, team, max_health, teleport_time, armortype, armorvalue, waterlevel,
    watertype, ideal_yaw, yaw_speed;
.entity aiment, goalentity;
.float spawnflags;
.string target, targetname;
.float dmg_take, dmg_save;
.entity dmg_inflictor, owner;
.vector movedir;
.string message;
.float sounds;
.string noise, noise1, noise2, noise3;
void end_sys_fields;

void(entity thing, vector place) setorigin = #2;
void(entity thing, string name) setmodel = #3;
void(entity thing, vector low, vector high) setsize = #4;
void(string name) precache_model = #20;
void(float style, string pattern) lightstyle = #35;

entity start;

void() main = {};
void() StartFrame = {};
void() PlayerPreThink = {};
void() PlayerPostThink = {};
void() ClientKill = {};
void() ClientConnect = {};
void() ClientDisconnect = {};
void() SetNewParms = {};
void() SetChangeParms = {};
void() info_player_start = { start = self; };

void() worldspawn = {
    precache_model("progs/player.mdl");
    lightstyle(0, "m");
};

void() func_wall = {
    self.movetype = 7; // pushes
    self.solid = 4;    // as its model
    setmodel(self, self.model);
};

void() PutClientInServer = {
    self.health = 100;
    self.movetype = 3; // walks
    self.solid = 3;    // as its box
    self.view_ofs = '0 0 22';
    self.angles = start.angles;
    self.fixangle = 1;
    setmodel(self, "progs/player.mdl");
    setsize(self, '-16 -16 -24', '16 16 32');
    setorigin(self, start.origin + '0 0 1');
};

// A map of LibreQuake's names this, and the engine stops at a function that it cannot find.
void() barrel_explode = {};
