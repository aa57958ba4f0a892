// Each file here adds its own screens, sections, stylesheets and push handlers as it loads.

import "./screens/account.js";
import "./screens/announcement.js";
import "./screens/create.js";
import "./screens/help.js";
import "./screens/home.js";
import "./screens/link.js";
import "./screens/lobby.js";
import "./screens/profile.js";
import "./screens/queue.js";
import "./screens/quickstart.js";
import "./screens/rankings.js";
import "./screens/replay.js";
import "./screens/room.js";
import "./screens/settings.js";
