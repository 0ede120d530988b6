// Zod tries eval as each schema is made, which the fixture's policy reports. The MCP client makes its own on import.
import { z } from 'zod';

z.config({ jitless: true });
