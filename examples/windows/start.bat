@echo off
rem Put this file and tasidecar.exe in the folder of server.jar.
cd /d "%~dp0"
.\tasidecar.exe wrap -- java -Xmx2G -jar server.jar nogui
pause
